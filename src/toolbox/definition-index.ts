import type { ToolDefinition } from "../call/tool-definition.js";
import { ToolError } from "../call/tool-error.js";
import { isObject } from "../json/json.js";
import { ownerName, sameItems } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";

/** Looks up names in the list of a box that may change it without notice, so the box is asked every time. */
export class DefinitionIndex {
  readonly #box: ToolBox;
  #given: readonly ToolDefinition[] | undefined;
  #list: readonly ToolDefinition[] = [];
  #positions = new Map<string, number>();

  constructor(box: ToolBox) {
    this.#box = box;
  }

  /** The box's tools, as the same array for as long as they are the same. */
  list(): readonly ToolDefinition[] {
    return this.#update(this.#box.definitions());
  }

  /** The first tool of that name. If the box cannot list its tools, this throws only for a name that it had. */
  find(name: string): ToolDefinition | undefined {
    try {
      const given = this.#box.definitions();
      const position = this.#positions.get(name);
      const known = position === undefined ? undefined : given[position];
      if (known?.name === name) return known;
      // Only a frozen list is sure not to have gained the name in place.
      if (given !== this.#given || !Object.isFrozen(given)) this.#update(given);
    } catch (error) {
      if (this.#positions.has(name)) throw error;
    }
    return this.#list[this.#positions.get(name) ?? -1];
  }

  #update(given: readonly ToolDefinition[]): readonly ToolDefinition[] {
    if (!Array.isArray(given) || !sameItems(given, this.#list)) {
      if (
        !Array.isArray(given) ||
        !given.every((one) => isObject(one) && typeof one.name === "string" && one.name)
      ) {
        throw new ToolError(
          "invalid-definition",
          `definitions() of ${ownerName(this.#box)} must return an array of definitions, each with a name.`,
        );
      }
      this.#list = Object.freeze([...given]);
      this.#positions = new Map(this.#list.map(({ name }, position) => [name, position] as const).reverse());
    }
    this.#given = given;
    return this.#list;
  }
}
