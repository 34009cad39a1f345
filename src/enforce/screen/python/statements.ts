import type { Survey } from '../survey.js';
import type { Syntax } from '../syntax.js';
import { assign, visitAssignment } from './assignments.js';
import { Call } from './call.js';
import { invoke, isFollowed } from './calls.js';
import { noteMethod, visitClass } from './classes.js';
import { evaluate, iterate } from './expressions.js';
import { visitImport, visitImportFrom } from './imports.js';
import { defineRoutine, visitRemainingRoutines } from './routines.js';
import { identifierOf, Scope, type Module } from './scope.js';
import { unknown } from './values.js';

type Visitor = (node: Syntax, scope: Scope) => void;

function visitFunction(node: Syntax, scope: Scope): void {
  const [name, routine] = [identifierOf(node.child('name')), defineRoutine(node, scope)];
  noteMethod(name, routine, scope);
  scope.bind(name, routine);
}

function visitReturn(node: Syntax, scope: Scope): void {
  const value = evaluate(node.named[0], scope);
  scope.returned.push(value);
  // `__reduce__` returns a function and its arguments, for pickle to call.
  const [callee, args] = value.kind === 'list' ? value.items : [];
  if (callee?.kind === 'name' && isFollowed(callee) && args?.kind === 'list')
    invoke(callee, new Call(node, scope, args.items));
}

function visitDecorated(node: Syntax, scope: Scope): void {
  for (const child of node.named) {
    if (child.type === 'decorator')
      invoke(evaluate(child.named[0], scope), new Call(child, scope, [unknown]));
    else visit(child, scope);
  }
  // A decorator may register the function for callers that are not in this file.
  scope.module.skipped.add(node.child('definition') ?? node);
}

const visitChildren: Visitor = (node, scope) => {
  for (const child of node.children) if (child.isNamed) visit(child, scope);
};

const visitBranches: Visitor = (node, scope) => {
  for (const child of node.named) {
    if (child.type === 'block' || child.type.endsWith('_clause'))
      scope.bindings.branch(() => visitChildren(child, scope));
    else visit(child, scope);
  }
};

function visitFor(node: Syntax, scope: Scope): void {
  const item = iterate(evaluate(node.child('right'), scope), node, scope);
  scope.bindings.branch(() => {
    assign(node.child('left'), item, scope);
    for (const part of [...node.all('body'), ...node.all('alternative')]) visitChildren(part, scope);
  });
}

const refusePython2: Visitor = (node, scope) => {
  // `print >> file, x` is an expression in Python 3 as well.
  if (node.named[0]?.type === 'chevron') return visitChildren(node, scope);
  scope.survey.refuse(node, 'SYNTAX', 'This is a Python 2 statement. Call it as a function.');
};

const share: Visitor = (node, scope) =>
  node.named.forEach((identifier) => scope.shared.add(identifierOf(identifier)));

const visitors = new Map<string, Visitor>(
  Object.entries({
    module: visitChildren,
    block: visitChildren,
    expression_statement: visitChildren,
    with_statement: visitChildren,
    with_clause: visitChildren,
    with_item: visitChildren,
    case_clause: visitBranches,
    if_statement: visitBranches,
    while_statement: visitBranches,
    try_statement: visitBranches,
    match_statement: visitBranches,
    for_statement: visitFor,
    as_pattern: (node, scope) => assign(node.child('alias'), evaluate(node.named[0], scope), scope),
    assignment: visitAssignment,
    augmented_assignment: visitAssignment,
    import_statement: visitImport,
    import_from_statement: visitImportFrom,
    future_import_statement: () => undefined,
    function_definition: visitFunction,
    class_definition: visitClass,
    decorated_definition: visitDecorated,
    return_statement: visitReturn,
    yield: (node, scope) => scope.yielded.push(evaluate(node.named[0], scope)),
    global_statement: share,
    nonlocal_statement: share,
    delete_statement: (node, scope) => {
      for (const target of node.named.flatMap((part) =>
        part.type === 'expression_list' ? part.named : [part],
      )) {
        if (target.type === 'identifier') scope.bindings.delete(identifierOf(target));
        else assign(target, unknown, scope);
      }
    },
    print_statement: refusePython2,
    exec_statement: refusePython2,
  } satisfies Record<string, Visitor>),
);

export function visit(node: Syntax, scope: Scope): void {
  (visitors.get(node.type) ?? evaluate)(node, scope);
}

/** Under another encoding, such as UTF-7, the interpreter would read other code than the screen does. */
function checkEncoding(survey: Survey, root: Syntax): void {
  const [, encoding] =
    /^(?:[^\n]*\n)??[ \t\f]*#[^\n]*?coding[:=][ \t]*([-\w.]+)/.exec(root.source.slice(0, 1000)) ?? [];
  if (
    encoding === undefined ||
    /^(utf[-_]?8|(us-)?ascii|latin[-_]?1|iso[-_]8859[-_]1|(cp|windows-)1252)/i.test(encoding)
  )
    return;
  survey.refuse(root, 'SYNTAX', `The code declares the encoding ${encoding}. Save it as UTF-8.`);
}

export function readPython(survey: Survey, root: Syntax): Scope {
  const module: Module = {
    survey,
    routines: new Map(),
    followed: new Set(),
    skipped: new Set(),
    attributes: new Map(),
    methods: new Map(),
    starred: new Set(),
    calls: 0,
  };
  checkEncoding(survey, root);
  const scope = new Scope(module);
  visit(root, scope);
  visitRemainingRoutines(module);
  return scope;
}
