import type { ResolvedTool } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { factsOf, isIndexable, type OwnBox } from "./own-box.js";

interface Entry {
  readonly box: OwnBox;
  readonly position: number;
  /** The tools that it is indexed by, or nothing if it has to be asked on each call. */
  readonly list: readonly ToolDefinition[] | undefined;
}

/** Rises whenever a set gains tools. A set is not told of a change in its members, so that it can be collected. */
let generation = 0;

/** Finds the first member of a set that has a tool, without asking each member. */
export class MemberIndex {
  #entries: Entry[] = [];
  /** Those whose tools can change. */
  #changing: Entry[] = [];
  #unindexed: Entry[] = [];
  #byName = new Map<string, Entry>();
  #generation = generation;

  /** Makes every index check its members again before its next use. */
  static invalidateAll(): void {
    generation++;
  }

  add(box: OwnBox, list: readonly ToolDefinition[] | undefined): void {
    const entry = { box, position: this.#entries.length, list: isIndexable(box) ? list : undefined };
    this.#entries.push(entry);
    if (!factsOf(box).isFixed) this.#changing.push(entry);
    if (!entry.list) this.#unindexed.push(entry);
    for (const { name } of entry.list ?? []) if (!this.#byName.has(name)) this.#byName.set(name, entry);
  }

  /** Whether every member is in the index. */
  isComplete(): boolean {
    this.#update();
    return this.#unindexed.length === 0;
  }

  resolve(name: string): ResolvedTool | undefined {
    this.#update();
    const indexed = this.#byName.get(name);
    for (const { box, position } of this.#unindexed) {
      if (indexed && position > indexed.position) break;
      const found = box.resolveTool(name);
      if (found) return found;
    }
    return indexed?.box.resolveTool(name);
  }

  #update(): void {
    if (this.#generation === generation) return;
    const isCurrent = this.#changing.every(({ box, list }) => list === listOf(box));
    this.#generation = generation;
    if (isCurrent) return;
    const entries = this.#entries;
    [this.#entries, this.#changing, this.#unindexed, this.#byName] = [[], [], [], new Map()];
    for (const { box } of entries) this.add(box, listOf(box));
  }
}

function listOf(box: OwnBox): readonly ToolDefinition[] | undefined {
  try {
    return isIndexable(box) ? box.definitions() : undefined;
  } catch {
    // Left out of the index, the box fails only the calls to its own tools.
    return undefined;
  }
}
