import type { ExecSession } from '../connect/exec-session.js';
import { performSurvey } from '../connect/perform.js';
import { StartFailure, type Session } from '../connect/session.js';
import { surveyFrom } from '../connect/survey.js';
import { isProbe, type TargetInterface } from '../model/bindings.js';
import { InputError, messageOf } from '../model/errors.js';
import type { DescribedInterface } from '../model/schemas/record.js';
import { suggest } from '../model/suggest.js';
import { actorIn, keyOf, type Run } from './context.js';

/** What an interface says of itself, with no digest of the list yet: its names may still need redacting. */
export type Introduction = Omit<DescribedInterface, 'toolsDigest'>;

async function introduce({ lab }: Run, { owner, link }: Session): Promise<Introduction> {
  const silent = { name: owner.name, kind: owner.kind, server: null, protocol: null, tools: [] };
  if (link === undefined) return silent;
  const bound = owner.bindings.filter(({ tool }) => tool !== null);
  const tools = await link.listTools().catch((error: unknown) => {
    if (bound.length === 0 && link.isHealthy) return [];
    throw new StartFailure(`It did not list its tools: ${messageOf(error)}.`);
  });
  const names = tools.map(({ name }) => name);
  for (const { tool, path } of bound) {
    if (names.includes(tool ?? '')) continue;
    const detail = `"${tool}" is not offered by interface "${owner.name}". ${suggest(tool ?? '', names)}`;
    throw new InputError('UNKNOWN_TOOL', detail, lab.target.document.placeOf([...path, 'tool']));
  }
  const said = link.client.getServerVersion();
  return {
    ...silent,
    server: said === undefined ? null : { name: String(said.name), version: String(said.version) },
    protocol: link.client.getNegotiatedProtocolVersion() ?? null,
    tools: tools.map(({ name, digest }) => ({ name, digest })).sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}

async function survey(run: Run, session: Session): Promise<void> {
  for (const binding of session.owner.bindings.filter(isProbe)) {
    const { words } = await performSurvey(actorIn(run, binding, session));
    const { complaint } = session as Partial<ExecSession>;
    if (words.size === 0 && complaint !== undefined) throw new StartFailure(complaint);
    run.surveys.set(keyOf(binding), surveyFrom(words));
  }
}

async function startOne<Result>(
  run: Run,
  owner: TargetInterface,
  start: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return run.clock.hasStopped() ? undefined : await start();
  } catch (error) {
    if (run.clock.hasStopped()) return undefined;
    if (!(error instanceof StartFailure)) throw error;
    const detail = `Interface "${owner.name}" did not start. Check its ${owner.kind === 'http' ? 'URL' : 'command'} by hand. ${error.message}`;
    throw new InputError(
      'TARGET_DID_NOT_START',
      detail,
      run.lab.target.document.placeOf(['interfaces', owner.name, owner.kind], 'key'),
    );
  }
}

/** Starts every interface, checks its bindings and surveys its probes, before any control runs. */
export async function startInterfaces(run: Run): Promise<Introduction[]> {
  const { interfaces } = run.scene;
  // One interface may start the server that another only connects to.
  for (const owner of interfaces) await startOne(run, owner, () => run.sessions.startServer(owner));
  const introductions: Introduction[] = [];
  for (const owner of interfaces) {
    const introduction = await startOne(run, owner, async () => {
      const session = await run.sessions.start(owner);
      const introduced = await introduce(run, session);
      await survey(run, session);
      return introduced;
    });
    introductions.push(
      introduction ?? { name: owner.name, kind: owner.kind, server: null, protocol: null, tools: [] },
    );
  }
  return introductions;
}
