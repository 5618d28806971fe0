import type { ToolDefinition } from "../call/tool-definition.js";
import { factsOf } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";

/** A tool that a set does not offer, because an earlier one has its name. */
export interface ShadowedTool {
  readonly name: string;
  /** The class or box that the tool belongs to. */
  readonly owner: string;
  /** The class or box of the tool that has the name. */
  readonly shadowedBy: string;
}

interface Listed {
  readonly box: ToolBox;
  readonly list: readonly ToolDefinition[];
}

/** What must be unique in a list. A client asks for a resource by its URI, so several may have one name. */
function keyOf({ name, uri }: ToolDefinition): string {
  return uri === undefined ? name : `${name} ${uri}`;
}

/** The tools of several boxes as one list, in which the first tool of each name wins. */
export class MergedList {
  readonly shadowed: ShadowedTool[] = [];
  readonly #winners = new Map<string, { readonly box: ToolBox; readonly definition: ToolDefinition }>();
  #definitions: readonly ToolDefinition[] | undefined;

  constructor(members: readonly Listed[]) {
    this.add(members);
  }

  /** Appends the members' tools, and gives those of them that are shadowed. */
  add(members: readonly Listed[]): ShadowedTool[] {
    const before = this.shadowed.length;
    this.#definitions = undefined;
    for (const { box, list } of members) {
      for (const definition of list) {
        const { name } = definition;
        const key = keyOf(definition);
        const winner = this.#winners.get(key)?.box;
        if (!winner) this.#winners.set(key, { box, definition });
        else this.shadowed.push({ name, owner: factsOf(box).owner, shadowedBy: factsOf(winner).owner });
      }
    }
    return this.shadowed.slice(before);
  }

  definitions(): readonly ToolDefinition[] {
    return (this.#definitions ??= Object.freeze(
      Array.from(this.#winners.values(), (entry) => entry.definition),
    ));
  }
}

/** The message for the developer about a shadowed tool. */
export function describeClash({ name, owner, shadowedBy }: ShadowedTool): string {
  return (
    `Two tools are named ${JSON.stringify(name)}: one in ${shadowedBy}, and one in ${owner}. Only the first can be used. ` +
    'Rename one, give its class @toolbox({ prefix }), wrap it with prefixed(), or set onDuplicate: "first".'
  );
}
