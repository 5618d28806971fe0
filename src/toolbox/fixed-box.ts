import type { ResolvedTool } from "../call/call.js";
import type { SideKind, ToolDefinition } from "../call/tool-definition.js";
import { OwnBox } from "./own-box.js";

/** A box whose tools never change: that of a decorated instance, or of a single tool. */
export class FixedBox extends OwnBox {
  readonly #tools: ReadonlyMap<string, ResolvedTool>;
  readonly #definitions: readonly ToolDefinition[];

  constructor(
    owner: string,
    tools: readonly ResolvedTool["tool"][],
    readonly description?: string | undefined,
    private readonly sides?: Partial<Record<SideKind, FixedBox>>,
  ) {
    super({ owner, isFixed: true });
    this.#tools = new Map(
      tools.map((tool) => [tool.definition.name, { definition: tool.definition, tool, levels: [] }]),
    );
    this.#definitions = Object.freeze(tools.map((tool) => tool.definition));
  }

  definitions(): readonly ToolDefinition[] {
    return this.#definitions;
  }

  protected findTool(name: string): ResolvedTool | undefined {
    return this.#tools.get(name);
  }

  protected override makeSideBox(kind: SideKind): FixedBox | undefined {
    return this.sides?.[kind];
  }
}
