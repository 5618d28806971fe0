import { ToolResult, type ToolBox, type ToolDefinition } from "toolcrib";

/**
 * A toolbox written by hand, because its schema depends on data: the model may name only the flags that exist.
 * An agent validates each call against the current definitions, so `call` gets only valid arguments.
 */
export class FeatureFlags implements ToolBox {
  readonly #flags = new Map<string, boolean>();
  readonly #listeners = new Set<() => void>();

  /** Adds a flag, switched off. The model sees it from its next step. */
  declare(flag: string): void {
    this.#flags.set(flag, false);
    for (const listener of this.#listeners) listener();
  }

  definitions(): ToolDefinition[] {
    if (this.#flags.size === 0) return [];
    return [
      {
        name: "set_flag",
        description: "Switch a feature on or off. Returns the state of every flag.",
        parameters: {
          type: "object",
          properties: { flag: { type: "string", enum: [...this.#flags.keys()] }, on: { type: "boolean" } },
          required: ["flag", "on"],
          additionalProperties: false,
        },
      },
    ];
  }

  async call(name: string, args?: unknown): Promise<ToolResult> {
    const { flag, on } = args as { flag: string; on: boolean };
    this.#flags.set(flag, on);
    return ToolResult.success(name, Object.fromEntries(this.#flags));
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
