// Screens files together, and gives the result in the form that `--json` prints.
import type { Place } from '../../model/errors.js';
import { boundaryForTool, type Manifest } from '../../target/manifest.js';
import { loadScreen, tooLarge, type Language, type Screening } from './screen.js';
import { importsAmong, moduleNamesOf, type Source } from './sources.js';
import type { Reach } from './survey.js';
import { unusedCapabilities } from './unused.js';

export type FileReport = { file: string; language: Language; refused: boolean } & Omit<Screening, 'reaches'>;

export interface ScreenReport {
  format: 'fenceline.screen/1';
  refused: boolean;
  files: FileReport[];
  /** Only where a folder was screened. */
  usedNotDeclared?: (Place & { capability: string })[];
  declaredNotUsed?: (Place & { capability: string; tool?: string | undefined; certain: boolean })[];
}

export interface Against {
  manifest?: Manifest | undefined;
  tool?: string | undefined;
  modules: readonly string[];
  workingDirectory: string;
}

function firstUses(files: FileReport[]): (Place & { capability: string })[] {
  const uses = new Map<string, Place & { capability: string }>();
  for (const { file, findings } of files) {
    for (const { capability, line, column } of findings) {
      if (capability !== undefined && !uses.has(capability))
        uses.set(capability, { capability, file, line, column });
    }
  }
  return [...uses.values()];
}

function notUsed({ manifest, tool }: Against, reaches: Reach[]): ScreenReport['declaredNotUsed'] {
  if (manifest === undefined) return [];
  const declared = manifest.capabilities.filter((each) => tool === undefined || (each.tool ?? tool) === tool);
  return unusedCapabilities(declared, reaches).map(({ capability, isCertain }) => ({
    capability: capability.text,
    tool: capability.tool,
    certain: isCertain,
    ...manifest.document.placeOf(capability.at),
  }));
}

export async function screenSources(sources: Source[], against: Against): Promise<ScreenReport> {
  const { manifest, tool, workingDirectory } = against;
  // A manifest does not say where its code starts, and that need not be where the screen does.
  const policy = manifest ? { boundary: boundaryForTool(manifest, tool) } : { workingDirectory };
  const extraModules = [...moduleNamesOf(sources), ...against.modules];
  const screen = await loadScreen();
  const allReaches: Reach[][] = [];
  const imported = importsAmong(sources);
  const files = sources.map((source): FileReport => {
    const { file, language, code, folder } = source;
    const sourceOf = (module: string): string | undefined => imported(source, module);
    const { reaches, ...rest } =
      code === undefined
        ? tooLarge()
        : screen(code, language, { ...policy, extraModules, sourceOf, isServer: folder !== undefined });
    allReaches.push(reaches);
    return { file, language, refused: rest.findings.length > 0, ...rest };
  });
  const report = {
    format: 'fenceline.screen/1',
    refused: files.some(({ refused }) => refused),
    files,
  } as const;
  if (sources.every(({ folder }) => folder === undefined)) return report;
  return {
    ...report,
    usedNotDeclared: firstUses(files),
    declaredNotUsed: notUsed(against, allReaches.flat()),
  };
}
