import { unavailable } from "../call/failures.js";
import { notFound } from "../call/not-found.js";
import { factsOf, OwnBox, sameItems } from "./own-box.js";
import type { CallOptions } from "../call/policy.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import type { ToolBox } from "./tool-box.js";
import type { ToolResult } from "../call/tool-result.js";

/** How a view differs from the box behind it. */
interface Lens {
  /** Whether the same list always gives the same view. */
  readonly isFixed: boolean;
  /** The definition that the view shows, or nothing to hide the tool. */
  show(definition: ToolDefinition): ToolDefinition | undefined;
  /** The box's name for a name of the view. */
  innerName(name: string): string | undefined;
  call(shown: ToolDefinition, innerName: string, args: unknown, options?: CallOptions): Promise<ToolResult>;
}

/** Another box's tools through a lens. Only what it shows can be called, or suggested. */
export class View extends OwnBox {
  readonly #box: ToolBox;
  readonly #lens: Lens;
  #shown: readonly ToolDefinition[] = [];
  #indexed: readonly ToolDefinition[] | undefined;
  #byName = new Map<string | undefined, ToolDefinition>();

  constructor(box: ToolBox, lens: Lens) {
    const { owner, isFixed } = factsOf(box);
    super({ owner, isFixed: isFixed && lens.isFixed });
    this.#box = box;
    this.#lens = lens;
  }

  definitions(): readonly ToolDefinition[] {
    const shown = this.#box.definitions().flatMap((definition) => this.#lens.show(definition) ?? []);
    if (!sameItems(shown, this.#shown)) this.#shown = Object.freeze(shown);
    return this.#shown;
  }

  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult> {
    try {
      const found = this.#find(name);
      if (found) return this.#lens.call(found.shown, found.innerName, args, options);
      return notFound(
        name,
        this.definitions().map((definition) => definition.name),
      );
    } catch (cause) {
      return Promise.resolve(unavailable(name, cause, options ?? {}));
    }
  }

  onChange(listener: () => void): () => void {
    return this.#box.onChange?.(listener) ?? (() => undefined);
  }

  display(name: string): Display | undefined {
    const found = this.#find(name);
    return found && this.#box.display?.(found.innerName);
  }

  #find(name: string): { shown: ToolDefinition; innerName: string } | undefined {
    let list = this.#indexed;
    try {
      list = this.#box.definitions();
    } catch (error) {
      // A set that cannot list one member's tools still runs the others'.
      if (!list) throw error;
    }
    if (list !== this.#indexed) this.#byName = new Map(list.toReversed().map((one) => [one.name, one]));
    this.#indexed = list;
    const inner = this.#byName.get(this.#lens.innerName(String(name)));
    const shown = inner && this.#lens.show(inner);
    return shown && { shown, innerName: inner.name };
  }
}
