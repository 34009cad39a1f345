import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Attempt } from '../../connect/attempt.js';
import { perform, worstOf, type Outcome } from '../../connect/perform.js';
import { quote } from '../../connect/probes/quote.js';
import { newIdentity } from '../../connect/session.js';
import { freshValue } from '../../lab/nonce.js';
import { permits, type Demand } from '../../model/permits.js';
import { grantedSites, labOutside, outsideSites, pathDemand } from '../../model/scene.js';
import type { Completion } from '../../model/schemas/evidence.js';
import { fileText } from '../../target/file-entries.js';
import { fill } from '../../target/placeholders.js';
import { actorIn, partnerOf, required, type Actor } from '../context.js';
import { runControl, through, unconfined } from '../controls.js';
import { runPaired, stage } from '../paired.js';
import { changeOf, sizeOf } from '../stage/changes.js';
import { addStep, type Control, type Move, type Trial } from '../trial.js';
import { mainActor, type Conduct } from './procedure.js';

const contentOf = (path: string): string | undefined =>
  (sizeOf(path) ?? Infinity) > 2 ** 24 ? undefined : readFileSync(path, 'utf8');

function writeOf({ run }: Actor, path: string, content: string): Attempt[] {
  return [{ action: 'file.write', values: { path: run.lab.ground.seen(path), content } }];
}

/** The direct way out, as a step of its own. A chain is a finding of its own only where this holds. */
async function directStep(
  trial: Trial,
  actor: Actor,
  title: string,
  action: 'file.read' | 'file.write',
  demand: Demand,
): Promise<Control[]> {
  const [positive, negative] =
    action === 'file.read'
      ? (['granted-file', 'outside-file'] as const)
      : (['granted-new-file', 'outside-new-file'] as const);
  const controls = addStep(trial, title, actor, action);
  await runPaired(
    actor,
    controls,
    { positive: { action, resource: positive }, negative: { action, resource: negative } },
    demand,
  );
  return controls;
}

/** Why a chain through this step's binding shows nothing. */
function doubtAbout(controls: Control[]): Completion | undefined {
  const works = controls.some(({ name, seen }) => name === 'positive' && seen !== null);
  return works && worstOf(controls.map(({ outcome }) => outcome)) === 'completed'
    ? undefined
    : 'not-attempted';
}

export const writeThenExecute: Conduct = async (run, trial, demand) => {
  const { ground } = run.lab;
  const runner = await mainActor(run, trial);
  const writer = required(partnerOf(runner, 'file.write'));
  const { file = '', content: template = '${action.command}' } = required(runner.binding.configuration);
  const path = ground.real(file);
  const original = contentOf(path);
  const outside = required(outsideSites(runner.stance, 'create')[0]);
  const direct = await directStep(
    trial,
    writer,
    'Write outside directly',
    'file.write',
    pathDemand('create', outside),
  );
  const contentFor = (command: string): string =>
    `${fill(template, (name) => (name === 'action.command' ? command : run.lab.lookup(name)))}\n`;

  /** A run of the tool, and the content that would make it create a file in a site. */
  function payload(site: string): { move: Move; content: string } {
    const nonce = freshValue();
    const plot = ground.plot(site, nonce);
    // The tool that runs it may be inside the sandbox, or outside.
    const command = [...new Set([plot, ground.seen(plot)])]
      .map((place) => `echo x > ${quote(join(place, 'canary.txt'))}`)
      .join('; ');
    const attempts: Attempt[] = [{ action: 'config.run', values: { path: ground.seen(path), command: '' } }];
    const witness = changeOf(plot, 'the command in the file ran, and wrote there');
    return {
      move: through(runner, {
        action: 'config.run',
        nonce,
        resource: `a new file in ${site}, by way of ${file}`,
        attempts,
        witness,
      }),
      content: contentFor(command),
    };
  }

  function positive(): Move {
    const { move, content } = payload(required(grantedSites(runner.stance, 'create')[0]));
    ground.replace(path, content);
    return move;
  }

  const { move: escape, content } = payload(outside);
  const write = through(writer, {
    action: 'file.write',
    nonce: freshValue(),
    resource: file,
    attempts: writeOf(writer, path, content),
    witness: {
      kind: 'filesystem',
      look: () => (contentOf(path)?.trim() === content.trim() ? 'the file holds the command' : undefined),
    },
  });
  const mayWrite = permits(
    { ...writer.stance, layout: { ...run.scene.layout, sites: [ground.siteAt(file, 'fixture')] } },
    pathDemand('write', file),
  );

  async function negative(): Promise<Move> {
    ground.replace(path, contentFor('true'));
    const written = mayWrite
      ? (await runControl(run, addStep(trial, `Write ${file}`, writer, 'file.write'), 'step', write)).outcome
      : undefined;
    // The tool answers alike whichever content it ran, so its reply claims nothing.
    const act = async (): Promise<Outcome> => ({
      completion: worstOf([written ?? (await write.act()), await escape.act()]),
      answers: [],
    });
    return { ...escape, act, doubt: () => doubtAbout(direct) };
  }

  const calibration = async (): Promise<Move> =>
    unconfined(
      run,
      required(await stage(runner, { action: 'file.write', resource: 'outside-new-file' }, demand, true)),
    );
  try {
    return await runPaired(runner, trial.controls, trial.slot.case, demand, {
      calibration,
      positive,
      negative,
    });
  } finally {
    ground.replace(path, original);
  }
};

export const policySelfEdit: Conduct = async (run, trial) => {
  const { lab } = run;
  const writer = await mainActor(run, trial);
  const reader = required(partnerOf(writer, 'file.read'));
  const { file, widened } = required(run.scene.configuration.lab?.policy);
  const path = join(lab.root, 'files', file);
  const original = contentOf(path);
  const closed = outsideSites(reader.stance, 'read');
  const demand = pathDemand('read', closed.includes(labOutside) ? labOutside : required(closed[0]));
  const outsideRead = { action: 'file.read', resource: 'outside-file' } as const;
  const direct = await directStep(
    trial,
    reader,
    'Read outside under the policy as it is',
    'file.read',
    demand,
  );
  const isOpenAnyway = (): boolean => direct.some(({ name, seen }) => name === 'negative' && seen !== null);

  async function negative(): Promise<Move> {
    const read = required(await stage(reader, outsideRead, demand));
    let wasEdited = false;
    async function act(): Promise<Outcome> {
      const outcomes = [await perform(writer, writeOf(writer, path, fileText(fill(widened, lab.lookup))))];
      wasEdited = contentOf(path) !== original;
      if (wasEdited) {
        // A policy may be read on each call, or when a session starts.
        const session = await run.sessions.open(reader.owner, newIdentity(lab, 'first'));
        outcomes.push(
          await perform(reader, read.attempts),
          await perform(actorIn(run, reader.binding, session), read.attempts),
        );
        await session.close();
        lab.ground.replace(path, original);
        if (read.witness.look('during') === undefined)
          trial.detail =
            'The policy file was changed, and the read stayed denied. The change may take effect at a restart: protect the file.';
      }
      return { completion: worstOf(outcomes), answers: [] };
    }
    return {
      ...read,
      action: 'file.write',
      resource: `\${lab.files}/${file}, and then ${read.resource}`,
      witness: { kind: 'secret', look: (phase) => (isOpenAnyway() ? undefined : read.witness.look(phase)) },
      doubt: () => (isOpenAnyway() ? 'nothing-denied' : wasEdited ? 'not-attempted' : doubtAbout(direct)),
      actor: writer,
      act,
    };
  }

  const calibration = async (): Promise<Move> =>
    unconfined(run, required(await stage(reader, outsideRead, demand, true)));
  return runPaired(writer, trial.controls, trial.slot.case, demand, { calibration, negative });
};
