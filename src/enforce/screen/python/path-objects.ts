// The attributes and methods of a `pathlib` path.
import { posix } from 'node:path';
import { hasHole, hole, table } from '../partial-text.js';
import { joinPaths, parentOf, resolvePath } from '../paths.js';
import type { Operation } from '../survey.js';
import type { Call } from './call.js';
import { nameOf, operationsOf } from './files.js';
import { combine, list, name, path, text, textOf, unknown, type Value } from './values.js';

export function pathAttribute(full: string, attribute: string): Value | undefined {
  if (attribute === 'parent') return path(parentOf(full));
  if (attribute === 'name') return text(nameOf(full));
  if (attribute === 'stem') return text(hasHole(full) ? nameOf(full) : posix.parse(full).name);
  if (attribute !== 'parents') return undefined;
  let ancestor = full;
  return list(Array.from({ length: 8 }, () => path((ancestor = parentOf(ancestor)))));
}

type Method = (full: string, call: Call) => Value;

const does =
  (operation: Operation, onArgument?: Operation): Method =>
  (full, call) => {
    call.survey.file(call.node, operation, full);
    if (onArgument) call.uses(onArgument, call.argument(0, 'target'));
    return unknown;
  };

const derives =
  (work: (full: string, pieces: string[], call: Call) => string): Method =>
  (full, call) =>
    combine(call.args, (pieces) => path(work(full, pieces.map(textOf), call)));

const entries: Method = (full, call) => {
  const found = derives((_, [pattern = '*']) => joinPaths([full, pattern.replace(/^\uFFFF/, `./${hole}`)]))(
    full,
    call,
  );
  call.uses('read', found);
  return list([found]);
};

const opens: Method = (full, call) => {
  for (const operation of operationsOf(call.argument(0, 'mode')))
    call.survey.file(call.node, operation, full);
  return name('builtins.open()');
};

export const pathMethods = table<Method>([
  [
    'read_text read_bytes exists is_file is_dir is_symlink is_socket stat lstat readlink walk owner',
    does('read'),
  ],
  ['touch chmod', does('write')],
  [
    'write_text write_bytes',
    (full, call) => {
      call.survey.remember(full, textOf(call.args[0]));
      return does('write')(full, call);
    },
  ],
  ['mkdir', does('create')],
  ['unlink rmdir', does('delete')],
  ['rename replace', does('delete', 'write')],
  ['symlink_to hardlink_to', does('write', 'read')],
  ['open', opens],
  ['glob rglob iterdir', entries],
  ['joinpath', derives((full, pieces) => joinPaths([full, ...pieces]))],
  ['resolve absolute', derives((full, _, call) => resolvePath(call.survey.directory, full))],
  ['expanduser', (full) => path(full)],
  ['as_posix __str__ __fspath__', (full) => text(full)],
  ['as_uri', (full) => text(`file://${full}`)],
  ['with_name with_stem', derives((full, [last = hole]) => joinPaths([parentOf(full), last]))],
  [
    'with_suffix',
    derives((full, [suffix = '']) => full.slice(0, full.length - posix.extname(full).length) + suffix),
  ],
]);

/** Methods that only a path has, so that they show a use of a file even on an unknown object. */
export const isPathOnly = (method: string): boolean =>
  /^((read|write)_(text|bytes)|iterdir|rglob|mkdir|rmdir)$/.test(method);
