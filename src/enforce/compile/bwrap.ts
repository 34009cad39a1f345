import type { Boundary } from '../../model/schemas/boundary.js';
import { startupSet } from '../startup-set.js';
import type { Ledger } from './ledger.js';
import { mountOver, planMounts, type Mount } from './mounts.js';
import {
  listPrograms,
  planNetwork,
  planVariables,
  wantsNestedSandbox,
  wantsTimeZone,
} from './process-sandbox.js';

// Without --as-pid-1, bubblewrap itself is process 1, and /proc/1/environ shows the launcher's variables.
// It always sets no_new_privs.
const isolation = ['--unshare-all', '--as-pid-1', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];

function mountOptions({ source, target, mode }: Mount): string[] {
  return mode === 'hidden' ? ['--tmpfs', target] : [mode === 'read' ? '--ro-bind' : '--bind', source, target];
}

function fileOptions(mounts: Mount[], startupPaths: string[]): string[] {
  const root = mounts.filter(({ target }) => target === '/');
  const isUndeclared = (path: string): boolean => mountOver(mounts, path) === undefined;
  // Mount points are made inside these, so they turn read-only last.
  const emptyDirectories = mounts.filter(({ mode }) => mode === 'hidden').map(({ target }) => target);
  return [
    ...root.flatMap(mountOptions),
    ...startupPaths.filter(isUndeclared).flatMap((path) => ['--ro-bind-try', path, path]),
    ...['--proc', '/proc', '--dev', '/dev'],
    ...(isUndeclared('/tmp') ? ['--tmpfs', '/tmp'] : []),
    ...mounts.filter(({ target }) => target !== '/').flatMap(mountOptions),
    ...[...emptyDirectories, ...(root.length > 0 ? [] : ['/'])].flatMap((path) => ['--remount-ro', path]),
  ];
}

export function toBwrap(boundary: Boundary, ledger: Ledger): { argv: string[]; environment: string[] } {
  const mounts = planMounts(boundary, ledger, { hasRoot: true });
  const hasNetwork = planNetwork(
    boundary,
    ledger,
    "the host's whole network, with its loopback and its abstract sockets",
  );
  const environment = planVariables(boundary, ledger);
  listPrograms(boundary, ledger);
  for (const variable of environment) {
    const message = `bubblewrap takes a variable only with its value. Append --setenv ${variable} "$${variable}", or pass that through --args to keep it out of the process list.`;
    ledger.note('HOST_STEP', ledger.subjectOf('credentials', { variable }), message);
  }
  for (const { mode, target, subject } of mounts) {
    if (mode === 'hidden' && /^(\/usr$|(\/usr)?\/(s?bin|lib|lib32|lib64)(\/|$))/.test(target)) {
      const message =
        'Where /bin and /lib are links into /usr, the start-up set shows these files under their other name.';
      ledger.cannot('START_UP_SET', subject, message);
    }
  }
  if (wantsNestedSandbox(boundary)) {
    const message =
      'Nothing is loosened. A sandbox inside works with user namespaces, but not with a setuid helper.';
    ledger.note('NESTED_SANDBOX', '?nestedSandbox=true', message);
  }
  const startupPaths = [
    ...startupSet.paths,
    ...(hasNetwork ? [...startupSet.trustStore, ...startupSet.resolver] : []),
    ...(wantsTimeZone(boundary) ? startupSet.timeZone : []),
  ];
  const argv = [
    ...isolation,
    ...(hasNetwork ? ['--share-net'] : []),
    ...(boundary.credentials === 'any' ? [] : ['--clearenv', '--setenv', 'PATH', startupSet.searchPath]),
    ...fileOptions(mounts, startupPaths),
  ];
  return { argv, environment };
}
