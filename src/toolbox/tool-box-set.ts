import type { ResolvedTool } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import type { Policy } from "../call/policy.js";
import type { SideKind, ToolDefinition } from "../call/tool-definition.js";
import { ToolError } from "../call/tool-error.js";
import type { ToolTypes } from "../tool-types/tool-types.js";
import type { ToolHandle } from "./define-tool.js";
import { MemberIndex } from "./member-index.js";
import { describeClash, MergedList, type ShadowedTool } from "./merged-list.js";
import { factsOf, OwnBox, type Match } from "./own-box.js";
import type { ToolBox, ToolBoxOf } from "./tool-box.js";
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

/**
 * Many sources as one `ToolBox`, under one policy, and the registry to look tools up in.
 *
 * @example
 * const tools = new ToolBoxSet([new Weather(), new Orders()], { timeoutMs: 30_000 });
 * const { ok, text } = await tools.call("forecast", { city: "Oslo" });
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- every set fits a plain `ToolBoxSet`
export class ToolBoxSet<const Sources extends ToolSource = any> extends OwnBox implements ToolBox {
  /** Never set: it carries the types of the tools to the compiler. */
  declare readonly "~tools"?: { readonly tools: ToolTypes<Sources> };
  readonly #onDuplicate: NonNullable<ToolBoxSetOptions["onDuplicate"]>;
  readonly #members: Member[] = [];
  /** The members whose tools can change. They are asked, not subscribed to, so that a dropped set can be collected. */
  readonly #changing: Member[] = [];
  readonly #index = new MemberIndex();
  readonly #listeners = new Set<() => void>();
  readonly #warned = new Set<string>();
  readonly #options: ToolBoxSetOptions;
  readonly #sideSets = new Map<SideKind, ToolBoxSet>();
  #merged = new MergedList([]);
  #isListing = false;
  /** The descriptions of the sources that have one, such as the comments of their classes. */
  description?: string | undefined;

  constructor(sources?: Sources, options: ToolBoxSetOptions = {}) {
    super({ owner: "a ToolBoxSet", isFixed: false }, checkPolicy(options, "ToolBoxSet", ["onDuplicate"]));
    this.#options = options;
    this.#onDuplicate = options.onDuplicate ?? "warn";
    if (!["warn", "first", "error"].includes(this.#onDuplicate)) {
      throw new TypeError('ToolBoxSet: `onDuplicate` must be "warn", "first" or "error".');
    }
    this.#add(sources === undefined ? [] : sources);
  }

  /** The number of tools. */
  get size(): number {
    return this.definitions().length;
  }

  /** Adds sources. If one of them is refused, none is added. */
  add<const More extends ToolSource[]>(...sources: More): this & ToolBoxOf<More>;
  add(...sources: ToolSource[]): this {
    const before = this.#members.length;
    this.#add(sources);
    for (const [kind, set] of this.#sideSets) set.add(sideBoxesOf(this.#members.slice(before), kind));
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
  protected findTool(name: string, match?: Match): ResolvedTool | undefined {
    if (this.#hasOtherList() && !this.definitions().some((tool) => tool.name === name)) return undefined;
    if (!match) return this.#index.resolve(name);
    for (const { box } of this.#members) {
      const found = box.resolveTool(name, match);
      if (found) return found;
    }
    return undefined;
  }

  /** @internal */
  protected override makeSideBox(kind: SideKind): ToolBox | undefined {
    if (this.#hasOtherList()) return undefined;
    const set = new ToolBoxSet(sideBoxesOf(this.#members, kind), this.#options);
    this.#sideSets.set(kind, set);
    return set;
  }

  /** @internal */
  override isIndexable(): boolean {
    return !this.#hasOtherList() && this.#index.isComplete();
  }

  /** @internal */
  protected override suggestibleNames(): string[] {
    if (this.#hasOtherList()) return this.names();
    this.#refresh();
    return this.#merged.definitions().map((definition) => definition.name);
  }

  /** A subclass may hide tools by overriding `definitions`. */
  #hasOtherList(): boolean {
    return this.definitions !== ToolBoxSet.prototype.definitions;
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

function sideBoxesOf(members: readonly Member[], kind: SideKind): ToolBox[] {
  return members.flatMap(({ box }) => box.sideBox(kind) ?? []);
}
