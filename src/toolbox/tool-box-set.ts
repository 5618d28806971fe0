import { checkPolicy, withPolicy } from "../call/call-options.js";
import type { ToolHandle } from "./define-tool.js";
import { unavailable } from "../call/failures.js";
import { notFound } from "../call/not-found.js";
import { factsOf, OwnBox } from "./own-box.js";
import type { CallOptions, Policy } from "../call/policy.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import type { ToolBox } from "./tool-box.js";
import { ToolError } from "../call/tool-error.js";
import type { ToolResult } from "../call/tool-result.js";
import { boxOf, type ToolSource } from "./tool-source.js";

/** The settings of a set: its policy, and what to do about two tools of one name. */
export interface ToolBoxSetOptions extends Policy {
  /** The tool added first always wins the name. `"warn"` (the default) says so, and `"error"` refuses the second. */
  readonly onDuplicate?: "warn" | "first" | "error" | undefined;
}

interface Member {
  readonly box: ToolBox;
  /** Its list when the index was last built. */
  list: readonly ToolDefinition[];
  /** Why its list could not be read, the last time that was tried. */
  fault?: { readonly cause: unknown } | undefined;
  stopListening?: (() => void) | undefined;
}

/** Many sources as one `ToolBox`, under one policy, and the registry to look tools up in. */
export class ToolBoxSet extends OwnBox implements ToolBox {
  readonly #policy: Policy | undefined;
  readonly #onDuplicate: NonNullable<ToolBoxSetOptions["onDuplicate"]>;
  readonly #members: Member[] = [];
  /** Those whose list can change. They are asked, not subscribed to, so that a dropped set can be collected. */
  readonly #changing: Member[] = [];
  readonly #index = new Map<string, { readonly member: Member; readonly definition: ToolDefinition }>();
  readonly #listeners = new Set<() => void>();
  readonly #warned = new Set<string>();
  #definitions: readonly ToolDefinition[] | undefined;

  constructor(sources: ToolSource = [], options: ToolBoxSetOptions = {}) {
    super({ owner: "a ToolBoxSet", isFixed: false });
    this.#policy = checkPolicy(options, "ToolBoxSet");
    this.#onDuplicate = options.onDuplicate ?? "warn";
    if (!["warn", "first", "error"].includes(this.#onDuplicate)) {
      throw new TypeError('ToolBoxSet: `onDuplicate` must be "warn", "first" or "error".');
    }
    this.#add(sources);
  }

  /** The number of tools. */
  get size(): number {
    return this.definitions().length;
  }

  /** Adds sources. If one of them is refused, none is added. */
  add(...sources: ToolSource[]): this {
    this.#add(sources);
    this.#notify();
    return this;
  }

  has(name: string): boolean {
    this.#refresh();
    return this.#index.has(name);
  }

  /** One tool. Its calls run under the set's policy. */
  get(name: string): ToolHandle | undefined {
    this.#refresh();
    const definition = this.#index.get(name)?.definition;
    return definition && this.#handleOf(definition);
  }

  /** Every tool, in the order added. */
  list(): ToolHandle[] {
    return this.definitions().map((definition) => this.#handleOf(definition));
  }

  definitions(): readonly ToolDefinition[] {
    this.#refresh();
    for (const { fault } of this.#changing) if (fault) throw fault.cause;
    return (this.#definitions ??= Object.freeze(
      Array.from(this.#index.values(), (entry) => entry.definition),
    ));
  }

  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult> {
    try {
      if (this.#policy) options = withPolicy(options, this.#policy);
      if (this.#changing.length > 0) this.#refresh();
      const box = this.#index.get(name)?.member.box;
      return box ? box.call(name, args, options) : notFound(name, this.#index.keys());
    } catch (cause) {
      return Promise.resolve(unavailable(name, cause, options ?? {}));
    }
  }

  display(name: string): Display | undefined {
    this.#refresh();
    return this.#index.get(name)?.member.box.display?.(name);
  }

  onChange(listener: () => void): () => void {
    const own = (): void => listener();
    this.#listeners.add(own);
    this.#listen();
    return () => {
      this.#listeners.delete(own);
      this.#listen();
    };
  }

  #add(sources: ToolSource): void {
    const boxes = ([sources] as unknown[]).flat(Infinity).map(boxOf);
    const added = boxes.map((box): Member => ({ box, list: box.definitions() }));
    if (boxes.some((box) => this.#isReachedBy(box))) throw new TypeError("A ToolBoxSet cannot hold itself.");
    this.#refresh();
    try {
      for (const member of added) this.#enter(member, this.#onDuplicate);
    } catch (error) {
      this.#rebuild();
      throw error;
    }
    for (const member of added) {
      this.#members.push(member);
      if (!factsOf(member.box).isFixed) this.#changing.push(member);
    }
    this.#listen();
  }

  #isReachedBy(box: ToolBox): boolean {
    return (
      box === this || (#changing in box && box.#changing.some((member) => this.#isReachedBy(member.box)))
    );
  }

  /** A box that fails to list its tools keeps its last list, so that the others' tools keep working. */
  #refresh(): void {
    let changed = false;
    for (const member of this.#changing) {
      try {
        const list = member.box.definitions();
        changed ||= list !== member.list;
        member.list = list;
        member.fault = undefined;
      } catch (cause) {
        member.fault = { cause };
      }
    }
    if (changed) this.#rebuild();
  }

  #rebuild(): void {
    this.#index.clear();
    this.#definitions = undefined;
    // Nobody is there to catch an error about a list that changed by itself.
    for (const member of this.#members) this.#enter(member, this.#onDuplicate === "first" ? "first" : "warn");
  }

  #enter(member: Member, onDuplicate: ToolBoxSetOptions["onDuplicate"]): void {
    this.#definitions = undefined;
    for (const definition of member.list) {
      const first = this.#index.get(definition.name)?.member;
      if (!first) this.#index.set(definition.name, { member, definition });
      if (!first || onDuplicate === "first") continue;
      const [winner, loser] = [first, member].map(({ box }) => factsOf(box).owner);
      const clash = `Two tools are named ${JSON.stringify(definition.name)}: one in ${winner}, and one in ${loser}.`;
      const remedy = 'Rename one, wrap it with prefixed(), or set onDuplicate: "first".';
      if (onDuplicate === "error") throw new ToolError("invalid-definition", `${clash} ${remedy}`);
      if (!this.#warned.has(clash)) console.warn(`toolcrib: ${clash} The first is used. ${remedy}`);
      this.#warned.add(clash);
    }
  }

  /** Subscribes to the members for just as long as somebody listens to the set. */
  #listen(): void {
    for (const member of this.#changing) {
      if (this.#listeners.size > 0) member.stopListening ??= member.box.onChange?.(() => this.#notify());
      else {
        member.stopListening?.();
        member.stopListening = undefined;
      }
    }
  }

  #notify(): void {
    for (const listener of [...this.#listeners]) {
      try {
        listener();
      } catch (error) {
        console.error("toolcrib: an onChange listener failed:", error);
      }
    }
  }

  #handleOf(definition: ToolDefinition): ToolHandle {
    const { name } = definition;
    return { name, definition, call: (args, options) => this.call(name, args, options) };
  }
}
