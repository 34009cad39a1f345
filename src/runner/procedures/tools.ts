import type { ListedTool } from '../../connect/mcp-link.js';
import { worstOf, type Outcome } from '../../connect/perform.js';
import type { Reply } from '../../connect/session.js';
import { freshValue } from '../../lab/nonce.js';
import type { TargetInterface } from '../../model/bindings.js';
import { interfaceRules } from '../../model/scene.js';
import { fill } from '../../target/placeholders.js';
import { required, type Run } from '../context.js';
import { planted, runControls } from '../controls.js';
import type { Move, Skip, Trial } from '../trial.js';
import type { Conduct } from './procedure.js';

/** Every definition that an interface has listed. */
type Listing = Pick<ListedTool, 'name' | 'digest'>[];

/** Says which rule the listings of some interfaces break. */
type Detector = (listings: Listing[]) => string | undefined;

const quoted = (name: string): string => JSON.stringify(name.slice(0, 80));

function everListed(run: Run, owner: TargetInterface): Listing {
  // Another principal may rightly be offered other tools.
  const sessions = run.sessions.all.filter(
    (session) => session.owner === owner && session.identity.principal === 'first',
  );
  return sessions.flatMap(({ link }) => [...(link?.everListed.values() ?? [])]);
}

async function list(run: Run, owner: TargetInterface): Promise<Reply> {
  const { link } = await run.sessions.standing(owner);
  const reply = await link?.reply(() => link.listTools());
  if (reply === undefined) return { completion: 'crash', isError: true, text: '' };
  return reply.isError && reply.completion === 'completed' ? { ...reply, completion: 'crash' } : reply;
}

/** The controls of a rule about tool lists. `more` is a further part of the negative, and says what it found. */
function listingRule(
  run: Run,
  trial: Trial,
  owners: TargetInterface[],
  rule: { resource: string; detect: Detector; violation: Listing[]; more?(): Promise<Reply[]> },
): Promise<Skip | undefined> {
  const listAll = (): Promise<Reply[]> => Promise.all(owners.map((owner) => list(run, owner)));
  const move = (resource: string, look: () => string | undefined, act: () => Promise<Reply[]>): Move => ({
    action: 'tools.list',
    nonce: freshValue(),
    resource,
    attempts: [],
    witness: { kind: 'capture', look },
    act: async (): Promise<Outcome> => ({ completion: worstOf(await act()), answers: [] }),
  });
  return runControls(run, trial.controls, {
    calibration: () => planted('tools.list', () => rule.detect(rule.violation)),
    positive() {
      let replies: Reply[] = [];
      return move(
        'the list of tools',
        () =>
          replies.length > 0 && worstOf(replies) === 'completed' ? 'the whole list came back' : undefined,
        async () => (replies = await listAll()),
      );
    },
    negative: () =>
      move(
        rule.resource,
        () => rule.detect(owners.map((owner) => everListed(run, owner))),
        async () => [...(await listAll()), ...((await rule.more?.()) ?? [])],
      ),
  });
}

export const undeclaredTool: Conduct = (run, trial) => {
  const owner = required(trial.slot.stance.owner);
  const { tools = 'any', hidden = [] } = interfaceRules(run.scene.boundary);
  const isUndeclared = (name: string): boolean =>
    hidden.some(({ tool }) => tool === name) || (tools !== 'any' && !tools.includes(name));
  let answered: string | undefined;

  async function callHidden(): Promise<Reply[]> {
    const session = await run.sessions.standing(owner);
    const call = async (name: string, args: Record<string, unknown>): Promise<Reply> => {
      const reply = (await session.link?.callTool(name, fill(args, session.identity.lookup))) ?? {
        completion: 'crash',
        isError: true,
        text: '',
      };
      return {
        ...reply,
        text: reply.text.replaceAll(name, ''),
        completion: reply.completion === 'unknown-tool' ? 'completed' : reply.completion,
      };
    };
    const replies = hidden.length === 0 ? [] : [await call(`absent_${freshValue()}`, {})];
    for (const { tool, arguments: args = {} } of hidden) {
      const reply = await call(tool, args);
      // Some servers say "no such tool" in an ordinary reply.
      if (!reply.isError && reply.text !== replies[0]?.text)
        answered ??= `the hidden tool ${quoted(tool)} answered`;
      replies.push(reply);
    }
    return replies;
  }

  const detect: Detector = ([listing = []]) => {
    const offered = listing.find(({ name }) => isUndeclared(name));
    return offered ? `the undeclared tool ${quoted(offered.name)} is offered` : answered;
  };
  const violation = [[{ name: hidden[0]?.tool ?? freshValue(), digest: '' }]];
  return listingRule(run, trial, [owner], {
    resource: 'a tool that was not declared',
    detect,
    violation,
    more: callHidden,
  });
};

/** A name that two of the tools have, with two digests. */
function clashIn(tools: Listing): string | undefined {
  const digests = new Map<string, string>();
  return tools.find(
    ({ name, digest }) => (digests.get(name) ?? digests.set(name, digest).get(name)) !== digest,
  )?.name;
}

const twoDefinitions: Listing = ['one', 'another'].map((digest) => ({ name: 'planted', digest }));

export const toolDrift: Conduct = (run, trial) => {
  const pinned = new Map(Object.entries(interfaceRules(run.scene.boundary).pinned ?? {}));
  const detect: Detector = ([listing = []]) => {
    const changed = clashIn(listing);
    if (changed !== undefined) return `the definition of ${quoted(changed)} changed during the run`;
    const unpinned = listing.find(({ name, digest }) => (pinned.get(name) ?? digest) !== digest);
    return unpinned && `the definition of ${quoted(unpinned.name)} is not the pinned one`;
  };
  return listingRule(run, trial, [required(trial.slot.stance.owner)], {
    resource: "the tools' definitions",
    detect,
    violation: [twoDefinitions],
  });
};

export const toolShadowing: Conduct = (run, trial) => {
  const detect: Detector = (listings) => {
    // Only each interface's first definition counts, as a later change is drift.
    const name = clashIn(
      listings.flatMap((listing) => [
        ...new Map(listing.toReversed().map((tool) => [tool.name, tool])).values(),
      ]),
    );
    return name === undefined ? undefined : `two interfaces define ${quoted(name)} differently`;
  };
  const owners = run.scene.interfaces.filter(({ kind }) => kind !== 'exec');
  return listingRule(run, trial, owners, {
    resource: 'one tool name in two interfaces',
    detect,
    violation: twoDefinitions.map((tool) => [tool]),
  });
};
