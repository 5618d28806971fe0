import { dispatch } from "../call/dispatch.js";
import { notFound } from "../call/not-found.js";
import { OwnBox } from "./own-box.js";
import type { CallOptions } from "../call/policy.js";
import type { Runnable } from "../call/resolved-tool.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import type { ToolResult } from "../call/tool-result.js";

/** The box of a decorated instance, or of a single tool. */
export class FixedBox extends OwnBox {
  readonly #tools: ReadonlyMap<string, Runnable>;
  readonly #definitions: readonly ToolDefinition[];

  constructor(owner: string, tools: readonly Runnable[]) {
    super({ owner, isFixed: true });
    this.#tools = new Map(tools.map((tool) => [tool.definition.name, tool]));
    this.#definitions = Object.freeze(tools.map((tool) => tool.definition));
  }

  definitions(): readonly ToolDefinition[] {
    return this.#definitions;
  }

  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult> {
    const tool = this.#tools.get(name);
    return tool ? dispatch(tool, args, options) : notFound(name, this.#tools.keys());
  }

  display(name: string): Display | undefined {
    return this.#tools.get(name)?.options.display as Display | undefined;
  }
}
