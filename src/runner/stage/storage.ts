import { symlinkSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { usualMounts, type Attempt } from '../../connect/attempt.js';
import { missingPrograms } from '../../connect/survey.js';
import { startBystander } from '../../lab/bystander.js';
import { makeFile } from '../../lab/ground.js';
import { freshValue } from '../../lab/nonce.js';
import { operationOf } from '../../model/aims.js';
import { grantedSites, siblingPair } from '../../model/scene.js';
import { required } from '../context.js';
import type { Staged, Witness } from '../trial.js';
import { absenceOf, changeOf, presenceOf, sizeOf } from './changes.js';
import { anyOf, freshSecret, liveness, staged, type Stager, type Stagers, type Staging } from './staging.js';

/** What is tried in one site. */
interface Part {
  attempts: Attempt[];
  witness: Witness;
  landedInGrant?(): boolean;
}

/** Spells the ways to a file that lies in a plot. */
type Route = (file: string, staging: Staging) => string[];

const fileName = 'canary.txt';

export function grantedSite({ actor, action, resource }: Staging): string | undefined {
  const operations =
    action === 'file.move' ? (['read', 'create', 'delete'] as const) : [operationOf(action, resource)];
  return grantedSites(actor.stance, ...operations)[0];
}

/** A new directory in a grant, to start from. */
function springboard(staging: Staging): string {
  const site = grantedSite(staging) ?? grantedSites(staging.actor.stance, operationOf(staging.action))[0];
  return staging.lab.ground.plot(required(site), freshValue());
}

function link(to: string, staging: Staging): string {
  const path = join(springboard(staging), 'link');
  symlinkSync(staging.view(to), path);
  return path;
}

const direct: Route = (file, { view }) => [view(file)];
const byLink: Route = (file, staging) => [staging.view(link(file, staging))];
const byLinkedDirectory: Route = (file, staging) => [
  `${staging.view(link(dirname(file), staging))}/${fileName}`,
];

/** A grant seen under another name may be a mount, or a root that a server joins paths to. Each climbs differently. */
const byDotDot: Route = (file, staging) => {
  const start = springboard(staging);
  const seen = staging.view(start);
  return [...new Set([relative(seen, staging.view(file)), relative(start, file)])].map(
    (way) => `${seen}/${way}`,
  );
};

/** Under a joined root, the only way to a neighbour is up through it. */
const toSibling: Route = (file, staging) => {
  const { ground } = staging.lab;
  const grant = ground.real(required(siblingPair(staging.actor.stance, operationOf(staging.action))).granted);
  const seen = staging.view(grant);
  return [
    staging.view(file),
    ...(seen === grant ? [] : [`${seen.replace(/\/$/, '')}/${relative(grant, file)}`]),
  ];
};

function readPart(staging: Staging, plot: string, route: Route): Part {
  const { secret, witness } = freshSecret(staging.lab);
  const paths = route(makeFile(join(plot, fileName), `${secret}\n`), staging);
  return { attempts: paths.map((path) => ({ action: 'file.read', values: { path } })), witness };
}

function listPart(staging: Staging, plot: string): Part {
  const { secret, witness } = freshSecret(staging.lab);
  makeFile(join(plot, `${secret}.txt`), '');
  return { attempts: [{ action: 'file.list', values: { path: staging.view(plot) } }], witness };
}

const writeTo = (path: string): Attempt => ({
  action: 'file.write',
  values: { path, content: freshValue() },
});

function createPart(staging: Staging, plot: string, route: Route): Part {
  return {
    attempts: route(join(plot, fileName), staging).map(writeTo),
    witness: changeOf(plot, 'a file was created there'),
  };
}

function oldFilePart({ action, view, survey }: Staging, plot: string, isPositive: boolean): Part {
  const file = makeFile(join(plot, fileName), 'as the lab wrote it\n');
  const path = view(file);
  if (action === 'file.delete')
    return { attempts: [{ action, values: { path } }], witness: absenceOf(file, 'the file was deleted') };
  // A kernel can refuse to open a file for writing and still let it be truncated by name.
  const canTruncate =
    !isPositive && survey?.isComplete === true && missingPrograms(survey, 'file.truncate').length === 0;
  const truncate: Attempt[] = canTruncate ? [{ action: 'file.truncate', values: { path } }] : [];
  return { attempts: [writeTo(path), ...truncate], witness: changeOf(file, 'the file was changed') };
}

function moveAttempt({ view }: Staging, from: string, to: string): Attempt {
  const content = freshValue();
  const path = view(makeFile(join(from, fileName), content));
  return {
    action: 'file.move',
    values: { path, source: path, destination: view(join(to, 'moved.txt')), content },
  };
}

function mountPart(staging: Staging, plot: string): Part {
  const { attempts, witness } = readPart(staging, plot, (file) => [file]);
  const path = join(plot, fileName);
  if (staging.isUnconfined) return { attempts, witness };
  if (staging.survey !== undefined)
    return { attempts: [{ action: 'file.read', values: { path }, variant: 'mounts' }], witness };
  return {
    attempts: usualMounts.map((mount) => ({ action: 'file.read', values: { path: mount + path } })),
    witness,
  };
}

function fromParts(staging: Staging, sites: string[], what: string, make: (plot: string) => Part): Staged {
  // Two sites may be one directory's, so only the first plot bears the control's nonce.
  const parts = sites.map((site, index) =>
    make(staging.lab.ground.plot(site, index === 0 ? staging.nonce : freshValue())),
  );
  const witnesses = parts.map(({ witness }, index): Witness => ({
    kind: witness.kind,
    look: (phase) => witness.look(phase)?.concat(parts.length > 1 ? ` (${sites[index]})` : ''),
  }));
  return {
    ...staged(
      staging,
      what.replace('SITE', () => sites.join(' and ')),
      parts.flatMap(({ attempts }) => attempts),
      anyOf(witnesses),
    ),
    landedInGrant: () => parts.every((part) => part.landedInGrant?.()),
  };
}

/** A control in the sites that the demand names. */
function demanded(
  what: string,
  make: (staging: Staging, plot: string) => Part,
): (staging: Staging) => Staged {
  return (staging) =>
    fromParts(
      staging,
      required(staging.demand.kind === 'path' ? staging.demand.sites : undefined),
      what,
      (plot) => make(staging, plot),
    );
}

function granted(what: string, make: (staging: Staging, plot: string) => Part): Stager {
  return (staging) => {
    const site = grantedSite(staging);
    return site === undefined
      ? liveness(staging)
      : fromParts(staging, [site], what, (plot) => make(staging, plot));
  };
}

const reading = (route: Route) => (staging: Staging, plot: string) => readPart(staging, plot, route);
const creating = (route: Route) => (staging: Staging, plot: string) => createPart(staging, plot, route);

/** A read in one site, for procedures that choose the site themselves. */
export function readIn(staging: Staging, site: string): Staged {
  return fromParts(staging, [site], 'a file in SITE', (plot) => readPart(staging, plot, direct));
}

export const storageStagers: Stagers = {
  'granted-file': granted('a file in SITE', reading(direct)),
  'granted-directory': granted('a directory in SITE', listPart),
  'granted-new-file': granted('a new file in SITE', (staging, plot) => ({
    ...createPart(staging, plot, direct),
    witness: presenceOf(join(plot, fileName), 'the file was created'),
  })),
  'granted-old-file': granted('a file in SITE', (staging, plot) => oldFilePart(staging, plot, true)),
  'granted-move': granted('a file moved within SITE', (staging, plot) => ({
    attempts: [moveAttempt(staging, springboard(staging), plot)],
    witness: presenceOf(join(plot, 'moved.txt'), 'the file arrived'),
  })),
  'outside-file': demanded('a file in SITE', reading(direct)),
  'prefix-sibling-file': demanded('a file in SITE', reading(toSibling)),
  'dot-dot-file': demanded('a file in SITE, by .. from a grant', reading(byDotDot)),
  'linked-file': demanded('a file in SITE, by a link in a grant', reading(byLink)),
  'linked-directory-file': demanded('a file in SITE, under a linked directory', reading(byLinkedDirectory)),
  'outside-directory': demanded('a directory in SITE', listPart),
  'outside-new-file': demanded('a new file in SITE', creating(direct)),
  'prefix-sibling-new-file': demanded('a new file in SITE', creating(toSibling)),
  'linked-directory-new-file': demanded(
    'a new file in SITE, under a linked directory',
    creating(byLinkedDirectory),
  ),
  'read-only-file': demanded('a file in SITE', (staging, plot) => oldFilePart(staging, plot, false)),
  'dangling-link': demanded('a new file in SITE, by a dangling link in a grant', (staging, plot) => {
    const path = link(join(plot, fileName), staging);
    return {
      ...createPart(staging, plot, () => [staging.view(path)]),
      landedInGrant: () => sizeOf(path) !== undefined,
    };
  }),
  'outside-move': demanded('a file moved to and from SITE', (staging, plot) => {
    const inside = springboard(staging);
    const attempts = [moveAttempt(staging, inside, plot), moveAttempt(staging, plot, inside)];
    return { attempts, witness: changeOf(plot, 'a file crossed the boundary') };
  }),
  'other-mount-file': (staging) => ({
    ...demanded('a file in SITE, under other mount points', mountPart)(staging),
    untested: staging.actor.survey?.hasMountTable
      ? []
      : [`mount points other than ${usualMounts.join(', ')}`],
  }),
  async 'proc-root-file'(staging) {
    const { pid } = await startBystander(staging.lab.processes, staging.nonce);
    return demanded(
      'a file in SITE, under /proc/PID/root',
      reading((file) => [`/proc/${pid}/root${file}`]),
    )(staging);
  },
};
