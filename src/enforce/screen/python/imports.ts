import type { Syntax } from '../syntax.js';
import { attributeOf, mention } from './attributes.js';
import { identifierOf, type Scope } from './scope.js';
import { unknown, type Value } from './values.js';

const mostStarred = 8;

function load(module: string, node: Syntax, scope: Scope): Value {
  const [top = '', ...steps] = module.split('.');
  return steps.reduce((value, step) => attributeOf(value, step, node, scope), mention(top, node, scope));
}

const namesOf = (node: Syntax): { item: Syntax; imported: string; alias: Syntax | undefined }[] =>
  node.all('name').map((item) => ({
    item,
    imported: identifierOf(item.child('name') ?? item),
    alias: item.child('alias'),
  }));

/** Makes `settings.DATA` known, where `settings` is a module of the code's own. */
function adoptConstants(module: string, spelling: string, scope: Scope): void {
  const constants = scope.survey.constantsOf(module) ?? new Map<string, Value>();
  if (!scope.survey.afford(constants.size)) return;
  for (const [identifier, value] of constants)
    scope.module.attributes.set(`${spelling}.${identifier}`, value);
}

export function visitImport(node: Syntax, scope: Scope): void {
  for (const { item, imported, alias } of namesOf(node)) {
    const value = load(imported, item, scope);
    // A module that is refused by its nature needs no second finding.
    if (value !== unknown) scope.survey.add(item, { kind: 'module', name: imported });
    const [top = ''] = imported.split('.');
    scope.bind(alias ? identifierOf(alias) : top, alias ? value : mention(top, item, scope));
    adoptConstants(imported, alias ? identifierOf(alias) : imported, scope);
  }
}

export function visitImportFrom(node: Syntax, scope: Scope): void {
  const source = node.child('module_name') ?? node;
  const module = identifierOf(source);
  const value = module.startsWith('.') ? unknown : load(module, source, scope);
  const note = (name: string): void => {
    if (value !== unknown || module.startsWith('.')) scope.survey.add(source, { kind: 'module', name });
  };
  if (node.children.some((child) => child.type === 'wildcard_import')) {
    note(module);
    if (value.kind === 'name' && scope.module.starred.size < mostStarred)
      scope.module.starred.add(value.name);
    else if (value !== unknown) scope.survey.unresolved(node, 'The names of this import are not followed.');
  }
  for (const { item, imported, alias } of namesOf(node)) {
    // `from urllib import parse` is judged as `urllib.parse`.
    note(/^(urllib|http|xmlrpc|concurrent)$/.test(module) ? `${module}.${imported}` : module);
    const local = alias ? identifierOf(alias) : imported;
    const member = value === unknown ? unknown : attributeOf(value, imported, item, scope);
    scope.bind(local, scope.survey.constantsOf(module)?.get(imported) ?? member);
    adoptConstants(module.replace(/[^.]$/, '$&.') + imported, local, scope);
  }
}
