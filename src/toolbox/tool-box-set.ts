import type { ResolvedTool } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import type { Policy } from "../call/policy.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { ToolError } from "../call/tool-error.js";
import type { ToolHandle } from "./define-tool.js";
import { MemberIndex } from "./member-index.js";
import { describeClash, MergedList, type ShadowedTool } from "./merged-list.js";
import { factsOf, OwnBox } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";
import { ownBoxOf, type ToolSource } from "./tool-source.js";

/** The settings of a set: its policy, and what to do about two tools of one name. */
export interface ToolBoxSetOptions extends Policy {
  /** The tool added first always wins the name. `"warn"` (the default) says so, and `"error"` refuses the second. */
  readonly onDuplicate?: "warn" | "first" | "error" | undefined;
}

interface Member {
  readonly box: OwnBox & ToolBox;
  /** Its tools when it was last asked. */
  list: readonly ToolDefinition[];
  stopListening?: (() => void) | undefined;
}

/** Many sources as one `ToolBox`, under one policy, and the registry to look tools up in. */
export class ToolBoxSet extends OwnBox implements ToolBox {
  readonly #onDuplicate: NonNullable<ToolBoxSetOptions["onDuplicate"]>;
  readonly #members: Member[] = [];
  /** The members whose tools can change. They are asked, not subscribed to, so that a dropped set can be collected. */
  readonly #changing: Member[] = [];
  readonly #index = new MemberIndex();
  readonly #listeners = new Set<() => void>();
  readonly #warned = new Set<string>();
  #merged = new MergedList([]);
  #isListing = false;
  /** The descriptions of the sources that have one, such as the comments of their classes. */
  description?: string | undefined;

  constructor(sources: ToolSource = [], options: ToolBoxSetOptions = {}) {
    super({ owner: "a ToolBoxSet", isFixed: false }, checkPolicy(options, "ToolBoxSet", ["onDuplicate"]));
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
    MemberIndex.invalidateAll();
    this.#notify();
    return this;
  }

  /** Whether a tool of this name can be called. */
  has(name: string): boolean {
    return this.get(name) !== undefined;
  }

  /** One tool. Its calls run under the set's policy. */
  get(name: string): ToolHandle | undefined {
    let definition: ToolDefinition | undefined;
    try {
      definition = this.findTool(name)?.definition;
    } catch {
      // The handle's calls report why the member cannot list its tools.
      definition = this.#merged.definitions().find((tool) => tool.name === name);
    }
    return definition && this.#handleOf(definition);
  }

  /** Every tool, in the order added. */
  list(): ToolHandle[] {
    return this.definitions().map((definition) => this.#handleOf(definition));
  }

  /** The name of every tool, in the order added. */
  names(): string[] {
    return this.definitions().map((definition) => definition.name);
  }

  /** The tools that cannot be called, because one that was added earlier has the same name. */
  shadowed(): ShadowedTool[] {
    this.definitions();
    return [...this.#merged.shadowed];
  }

  definitions(): readonly ToolDefinition[] {
    const [fault] = this.#refresh();
    if (fault) throw fault.cause;
    return this.#merged.definitions();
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

  /** @internal */
  protected findTool(name: string): ResolvedTool | undefined {
    return this.#index.resolve(name);
  }

  /** @internal */
  override isIndexable(): boolean {
    return this.#index.isComplete();
  }

  /** @internal */
  protected override suggestibleNames(): string[] {
    this.#refresh();
    return this.#merged.definitions().map((definition) => definition.name);
  }

  #add(sources: ToolSource): void {
    const boxes = ([sources] as unknown[]).flat(Infinity).map(ownBoxOf);
    this.#refresh();
    const added = this.#listing(() => boxes.map((box): Member => ({ box, list: box.definitions() })));
    const clashes = this.#merged.add(added);
    if (clashes[0] && this.#onDuplicate === "error") {
      this.#merged = new MergedList(this.#members);
      throw new ToolError("invalid-definition", describeClash(clashes[0]));
    }
    this.#warn(clashes);
    for (const member of added) {
      this.#members.push(member);
      const { description } = member.box;
      if (description && !this.description?.includes(description))
        this.description = this.description ? `${this.description}\n\n${description}` : description;
      if (!factsOf(member.box).isFixed) this.#changing.push(member);
      this.#index.add(member.box, member.list);
    }
    this.#listen();
  }

  /** A source that holds this set lists it in turn, whatever wrappers lie between. */
  #listing<T>(work: () => T): T {
    if (this.#isListing)
      throw new TypeError("A ToolBoxSet cannot hold itself, or a wrapper of itself. Put both in a new set.");
    this.#isListing = true;
    try {
      return work();
    } finally {
      this.#isListing = false;
    }
  }

  /** Asks the members for their tools, and gives the faults of those that failed. These keep their last list. */
  #refresh(): { cause: unknown }[] {
    return this.#listing(() => {
      const faults = [];
      let changed = false;
      for (const member of this.#changing) {
        try {
          const list = member.box.definitions();
          changed ||= list !== member.list;
          member.list = list;
        } catch (cause) {
          faults.push({ cause });
        }
      }
      // Nobody is there to catch an error about a list that changed by itself, so `"error"` only warns here.
      if (changed) this.#warn((this.#merged = new MergedList(this.#members)).shadowed);
      return faults;
    });
  }

  #warn(clashes: readonly ShadowedTool[]): void {
    if (this.#onDuplicate === "first") return;
    for (const message of clashes.map(describeClash)) {
      if (!this.#warned.has(message)) console.warn(`toolcrib: ${message}`);
      this.#warned.add(message);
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
