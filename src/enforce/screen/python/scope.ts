import { Bindings } from '../bindings.js';
import { table } from '../partial-text.js';
import type { Survey } from '../survey.js';
import type { Syntax } from '../syntax.js';
import { either, name, unknown, type Routine, type Value } from './values.js';

/** What all the scopes of one module share. */
export interface Module {
  survey: Survey;
  /** Every function, so that those which nothing calls are read at the end. */
  routines: Map<Syntax, Routine>;
  /** The functions of which a call was followed, and those of which one was not. */
  followed: Set<Syntax>;
  skipped: Set<Syntax>;
  /** The methods of all classes, by name. */
  methods: Map<string, Routine[]>;
  /** Assigned attributes, by their spelling, such as `config.path`. */
  attributes: Map<string, Value>;
  /** The modules of `from … import *`. */
  starred: Set<string>;
  /** How many calls are being followed. */
  calls: number;
}

/** An interpreter that keeps its state may have imported these in an earlier call. */
const customary = new Map([
  ...table([['os sys subprocess socket shutil pathlib importlib ctypes requests urllib', '']]),
  ...Object.entries({ pd: 'pandas', np: 'numpy', plt: 'matplotlib.pyplot', Path: 'pathlib.Path' }),
]);

/** The interpreter compares identifiers in this form, so `ｅｖａｌ` is `eval`. */
export function identifierOf(node: Syntax | undefined): string {
  const spelling = node?.text ?? '';
  return /^[\w.]*$/.test(spelling) ? spelling : spelling.normalize('NFKC').replace(/[\s\\]/g, '');
}

export class Scope {
  readonly returned: Value[] = [];
  readonly yielded: Value[] = [];
  /** Names that `global` or `nonlocal` has handed to an outer scope. */
  readonly shared = new Set<string>();
  readonly bindings: Bindings<Value> = new Bindings((before, after, identifier) => {
    // An empty start value is a placeholder: kept, it would turn `folder + "/x"` into `/x`.
    if (before?.kind === 'text' && before.text === '') return either([unknown, after]);
    const hidden = /^(eval|exec|open|getattr)$/.test(identifier) ? this.outer(identifier) : undefined;
    return either([before ?? hidden ?? after, after]);
  });

  constructor(
    readonly module: Module,
    readonly parent?: Scope,
    /** The class that this is the body of, or that lies around it. */
    readonly owner: { className: string; isBody: boolean } | undefined = parent?.owner && {
      ...parent.owner,
      isBody: false,
    },
  ) {}

  get survey(): Survey {
    return this.module.survey;
  }

  /** The scope that a function defined here sees: methods do not see the names of their class. */
  get closure(): Scope {
    return this.owner?.isBody ? new Scope(this.module, this.parent, { ...this.owner, isBody: false }) : this;
  }

  /** `self.path` is filed under its class, so that two classes do not share it. */
  attributeKey({ text }: Syntax): string {
    return this.owner ? text.replace(/^(self|cls)\./, `${this.owner.className}.`) : text;
  }

  lookUp(identifier: string): Value {
    return this.bindings.get(identifier) ?? this.outer(identifier);
  }

  bind(identifier: string, value: Value): void {
    if (this.shared.has(identifier) && this.parent !== undefined) {
      const { parent } = this;
      parent.bindings.branch(() => parent.bind(identifier, value));
    }
    this.bindings.set(identifier, value);
    // A method is found by its name instead, so that `self` is passed to it.
    if (this.owner?.isBody && value.kind !== 'routine')
      this.module.attributes.set(`${this.owner.className}.${identifier}`, value);
  }

  private outer(identifier: string): Value {
    if (this.parent !== undefined) return this.parent.lookUp(identifier);
    const usual = customary.get(identifier);
    if (usual !== undefined) return name(usual === '' ? identifier : usual);
    return either(['builtins', ...this.module.starred].map((module) => name(`${module}.${identifier}`)));
  }
}
