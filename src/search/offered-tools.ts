import type { ResolvedTool } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { equalJson } from "../json/json.js";
import { factsOf, type OwnBox } from "../toolbox/own-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";

const ADDED_NAMES = ["search_tools", "call_tool", "run_code"];

/** What a wrapper offers in place of its source: the tools named in `always`, then the tools that it adds. */
export class OfferedTools {
  readonly always: readonly string[];
  readonly #source: OwnBox & ToolBox;
  readonly #added: () => readonly ResolvedTool["tool"][];
  #definitions: readonly ToolDefinition[] = [];

  /** Throws if `always` cannot be used. Errors name `owner`. */
  constructor(
    owner: string,
    source: OwnBox,
    always: readonly string[],
    added: () => readonly ResolvedTool["tool"][],
  ) {
    if (!Array.isArray(always) || !always.every((name) => typeof name === "string"))
      throw new TypeError(`${owner}: \`always\` must be an array of tool names.`);
    for (const name of always) {
      if (ADDED_NAMES.includes(name))
        throw new TypeError(`${owner}: \`always\` cannot hold "${name}". Rename that tool with prefixed().`);
      if (factsOf(source).isFixed && !source.resolveTool(name))
        throw new TypeError(`${owner}: \`always\` names "${name}", but the source has no such tool.`);
    }
    this.always = [...new Set(always)];
    this.#source = source;
    this.#added = added;
  }

  /** The same array for as long as its content is the same, so that prompt caches hold. */
  definitions(): readonly ToolDefinition[] {
    const current = [...this.direct(), ...this.#added().map(({ definition }) => definition)];
    if (!equalJson(current, this.#definitions)) this.#definitions = Object.freeze(current);
    return this.#definitions;
  }

  /** Those of the tools in `always` that the source has now. */
  direct(): ToolDefinition[] {
    return this.always.flatMap((name) => this.#source.resolveTool(name)?.definition ?? []);
  }

  find(name: string): ResolvedTool | undefined {
    if (this.always.includes(name)) return this.#source.resolveTool(name);
    if (!ADDED_NAMES.includes(name)) return undefined;
    const tool = this.#added().find(({ definition }) => definition.name === name);
    return tool && { definition: tool.definition, tool, levels: [] };
  }

  /** Passes on only those changes of the source that change what is offered. */
  onChange(listener: () => void): () => void {
    let known = this.#tryListing();
    const stop = this.#source.onChange?.(() => {
      const before = known;
      known = this.#tryListing();
      if (!known || known !== before) listener();
    });
    return stop ?? (() => undefined);
  }

  #tryListing(): readonly ToolDefinition[] | undefined {
    try {
      return this.definitions();
    } catch {
      // The listener meets the error itself when it lists the tools.
      return undefined;
    }
  }
}
