// Screens the arguments that a manifest marks as code, before a process is given to the call.
import type { ManifestTool } from '../../model/schemas/manifest.js';
import { loadScreen, refusalOf, type Policy } from '../screen/screen.js';
import { checkArgumentKnown, type PlaceIn } from './command-definition.js';
import { refusal, type Arguments, type Outcome, type ServedTool } from './tool.js';

export async function screened(
  served: ServedTool,
  languages: NonNullable<ManifestTool['code']>,
  policy: Policy,
  placeIn: PlaceIn,
): Promise<ServedTool> {
  // A misspelt name would leave the real argument unscreened.
  for (const name of Object.keys(languages))
    checkArgumentKnown(name, served.definition, placeIn('code', name));
  const screen = await loadScreen();

  function checkCode(input: Arguments): Outcome | undefined {
    for (const [argument, language] of Object.entries(languages)) {
      const code = Object.hasOwn(input, argument) ? input[argument] : undefined;
      if (code === undefined || code === null) continue;
      if (typeof code !== 'string')
        return refusal('BAD_ARGUMENTS', `"${argument}" holds code, so it must be text.`);
      const found = refusalOf(screen(code, language, policy));
      if (found)
        return refusal('CODE_REFUSED', found.message, { argument, rule: found.rule, line: found.line });
    }
    return undefined;
  }
  // The tool's own check comes first, because it fills in defaults.
  return { ...served, check: (input) => served.check?.(input) ?? checkCode(input) };
}
