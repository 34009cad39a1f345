/** The variables of one scope. After a branch that may not have run, a name holds either value. */
export class Bindings<Value> {
  private readonly values = new Map<string, Value>();
  private readonly branches: Map<string, Value | undefined>[] = [];

  constructor(private readonly merge: (before: Value | undefined, after: Value, name: string) => Value) {}

  get(name: string): Value | undefined {
    return this.values.get(name);
  }

  entries(): [string, Value][] {
    return [...this.values];
  }

  set(name: string, value: Value): void {
    const branch = this.branches.at(-1);
    if (branch?.has(name) === false) branch.set(name, this.values.get(name));
    this.values.set(name, value);
  }

  delete(name: string): void {
    if (this.branches.length === 0) this.values.delete(name);
  }

  branch<Result>(visit: () => Result): Result {
    const earlier = new Map<string, Value | undefined>();
    this.branches.push(earlier);
    const result = visit();
    this.branches.pop();
    for (const [name, before] of earlier) {
      const after = this.values.get(name) as Value;
      if (before === undefined) this.values.delete(name);
      else this.values.set(name, before);
      this.set(name, this.merge(before, after, name));
    }
    return result;
  }
}
