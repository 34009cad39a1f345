// Attribute access, which is also where code reaches for the interpreter's own machinery.
import { hole, table, wordSet } from '../partial-text.js';
import { temporaryFile } from '../paths.js';
import type { Rule } from '../rules.js';
import type { Syntax } from '../syntax.js';
import { pathAttribute } from './path-objects.js';
import type { Scope } from './scope.js';
import { either, mapOptions, name, text, unknown, type Single, type Value } from './values.js';

export const walkingNames = wordSet(`__subclasses__ __builtins__ __globals__ __closure__ __loader__ f_globals
  f_builtins f_locals gi_frame cr_frame ag_frame`);

/** The modules whose functions are judged one by one, so that picking one by a computed name hides it. */
export const powerfulModules = wordSet(
  'os sys subprocess builtins importlib socket shutil io pathlib ctypes pickle',
);

const synonyms = table([
  ['posix nt', 'os'],
  ['posixpath', 'os.path'],
  ['_io _pyio', 'io'],
  ['_socket', 'socket'],
  ['_ctypes numpy.ctypeslib', 'ctypes'],
  ['_pickle', 'pickle'],
  ['os.environb', 'os.environ'],
  ['asyncio.subprocess', 'asyncio'],
]);

const constants = table<Value>([
  ['os.sep os.path.sep', text('/')],
  ['os.pardir os.path.pardir', text('..')],
  ['os.curdir os.path.curdir', text('.')],
  ['os.devnull', text('/dev/null')],
  ['sys.executable', text('python3')],
  ['tempfile.file().name', text(temporaryFile)],
  ['builtins.__file__', text(hole)],
]);

/** Names that are refused wherever they are mentioned, since they can be handed on and called later. */
const refusedNames = table<Rule>([
  [
    'ctypes mmap.PROT_EXEC cffi _cffi_backend importlib.machinery.ExtensionFileLoader imp.load_dynamic torch.ops.load_library',
    'NATIVE_CODE',
  ],
  [
    `builtins.__import__ importlib.import_module importlib.__import__ importlib.machinery importlib._bootstrap
    importlib.util.module_from_spec importlib.util.spec_from_file_location pkgutil.resolve_name pydoc.locate
    runpy.run_module runpy.run_path zipimport.zipimporter sys.meta_path sys.path_hooks`,
    'REFLECTIVE_IMPORT',
  ],
  [
    `builtins.__builtins__ builtins.__loader__ builtins.__spec__ gc.get_objects gc.get_referrers gc.get_referents
    sys.settrace sys._current_frames`,
    'INTERPRETER_WALK',
  ],
  [
    `types.CodeType marshal.loads marshal.load code.interact code.InteractiveInterpreter code.InteractiveConsole
    logging.config.listen yaml.UnsafeLoader yaml.unsafe_load`,
    'BUILT_CODE',
  ],
]);

const consequences: Partial<Record<Rule, string>> = {
  NATIVE_CODE: 'loads native code, which cannot be screened.',
  REFLECTIVE_IMPORT: 'imports by reflection. Use an import statement.',
  INTERPRETER_WALK: "leads to the interpreter's own objects.",
  BUILT_CODE: 'runs code that is not in the source.',
};

export function refuseUse(node: Syntax, scope: Scope, rule: Rule, subject: string): Single {
  scope.survey.refuse(node, rule, `${subject.replace(/^builtins\./, '')} ${consequences[rule] ?? ''}`);
  return unknown;
}

/** The value of a full name, once the code has mentioned it. */
export function mention(full: string, node: Syntax, scope: Scope): Value {
  const usual = synonyms.get(full) ?? full;
  const rule = refusedNames.get(usual);
  if (rule !== undefined) return refuseUse(node, scope, rule, full);
  return constants.get(usual) ?? name(usual);
}

function attributeOfName(owner: string, attribute: string, node: Syntax, scope: Scope): Value {
  if (attribute === '__call__') return name(owner);
  if (attribute === '__self__' && owner.startsWith('builtins.')) return name('builtins');
  if (/^argparse\..*\.parse_args\(\)$/.test(owner))
    return scope.module.attributes.get(`--${attribute}`) ?? unknown;
  // One module holds another that it imported, as in `random._os` and `pandas.io.common.os`.
  const held = attribute.replace(/^_/, '').replace(/^bltns$/, 'builtins');
  const isHeld = powerfulModules.has(held) && !/^(io|pickle)$/.test(held) && !owner.includes('()');
  if (isHeld && !/^(socket|asyncio|builtins\..*)$/.test(owner)) return mention(held, node, scope);
  return mention(`${owner}.${attribute}`, node, scope);
}

export function attributeOf(value: Value, attribute: string, node: Syntax, scope: Scope): Value {
  if (walkingNames.has(attribute)) return refuseUse(node, scope, 'INTERPRETER_WALK', attribute);
  if (attribute === '__import__') return refuseUse(node, scope, 'REFLECTIVE_IMPORT', attribute);
  if (/^(enable_)?load_extension$/.test(attribute)) return refuseUse(node, scope, 'NATIVE_CODE', attribute);
  return mapOptions(value, (receiver) => {
    if (receiver.kind === 'name') return attributeOfName(receiver.name, attribute, node, scope);
    const field =
      receiver.kind === 'instance' && scope.module.attributes.get(`${receiver.className}.${attribute}`);
    if (field) return either([unknown, field]);
    if (receiver.kind === 'text' && receiver.text === temporaryFile && attribute === 'name') return receiver;
    const known =
      receiver.kind === 'text' && receiver.isPath ? pathAttribute(receiver.text, attribute) : undefined;
    return (
      known ?? { kind: 'method', receiver: receiver.kind === 'method' ? unknown : receiver, name: attribute }
    );
  });
}
