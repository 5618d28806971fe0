import { SharedType, type SchemaNode } from "../schema/model.js";
import { MAX_DEPTH } from "./budget.js";
import { ReadAborted, Unsendable } from "./refusals.js";

/** Makes sure that each type of one schema is read once, and finds the types that are recursive. */
export class TypeCache {
  private readonly models = new Map<string, SharedType>();
  /** The keys of `models` in the order of insertion, so that a failed attempt can be undone. */
  private readonly added: string[] = [];
  /** The types being read, outermost first. */
  private readonly open: { key: string; name: string | undefined }[] = [];
  private readonly failures = new Map<string, Unsendable>();
  private attempts = 0;

  /** True inside `attempt`. */
  get isAttempting(): boolean {
    return this.attempts > 0;
  }

  /**
   * The model for `key`. A type that is met again while it is being read becomes a definition called `name`. An
   * unnamed array or union is read again instead, so that the definition is `Node` and not `Node[]`, unless the
   * cycle has no named type at all. `label` names the definition if the type is moved to `$defs` for its size.
   */
  get(key: string, name: string | undefined, label: string, read: () => SchemaNode): SchemaNode {
    const failure = this.failures.get(key);
    if (failure && this.isAttempting) throw failure;
    const known = this.models.get(key);
    if (known && !known.body) {
      const cycle = this.open.slice(this.open.findLastIndex((each) => each.key === key));
      known.name ??= name ?? (cycle.every((each) => each.name === undefined) ? "Value" : undefined);
    }
    if (known && (known.body || known.name !== undefined)) return known;
    if (this.open.push({ key, name }) > MAX_DEPTH) throw new ReadAborted();
    const model = new SharedType(label);
    if (!known) {
      this.models.set(key, model);
      this.added.push(key);
    }
    model.body = read();
    this.open.pop();
    return model;
  }

  /** Runs `read`. If it meets a value that cannot be sent, forgets what it read, which may refer to unfinished types. */
  attempt(read: () => SchemaNode): SchemaNode | Unsendable {
    const [depth, count] = [this.open.length, this.added.length];
    this.attempts++;
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Unsendable)) throw error;
      for (const { key } of this.open.splice(depth)) this.failures.set(key, error);
      for (const key of this.added.splice(count)) this.models.delete(key);
      return error;
    } finally {
      this.attempts--;
    }
  }
}
