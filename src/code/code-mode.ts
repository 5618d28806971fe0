import type { ResolvedTool } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { equalJson } from "../json/json.js";
import { OfferedTools } from "../search/offered-tools.js";
import { SearchBox } from "../search/searchable.js";
import { factsOf, OwnBox } from "../toolbox/own-box.js";
import { toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { declarationsOf } from "./declarations.js";
import type { CodeTools } from "./inner-calls.js";
import { limitsOf, type CodeLimits } from "./limits.js";
import { runCodeTool } from "./run-code.js";

const USAGE = `Runs TypeScript that calls tools. \`code\` is the body of an async function: \
\`const rows = await tools.some_tool({ id: 1 }); return rows.length;\`. You see only what it returns or passes to \
console.log, so filter and combine results in the code. Use Promise.all for calls that can run together. A failed call \
throws. There are no imports, timers, files, network or locales, and nothing is kept between runs.`;

/** The settings of `codeMode`. */
export interface CodeModeOptions extends Partial<CodeLimits> {
  /** The names of tools to offer directly too. Only a direct call can pause for approval. */
  readonly always?: readonly string[] | undefined;
}

/**
 * Offers one tool, `run_code`, whose description declares the source's tools in TypeScript. The model's code runs in
 * a sandbox. Around a `searchable` source, the declarations come from `search_tools` instead.
 */
export function codeMode(source: ToolSource, options: CodeModeOptions = {}): ToolBox {
  return new CodeBox(toOwnBox(source), options);
}

class CodeBox extends OwnBox {
  readonly #given: OwnBox & ToolBox;
  readonly #search: SearchBox | undefined;
  readonly #source: OwnBox;
  readonly #offered: OfferedTools;
  readonly #limits: CodeLimits;
  readonly #searchTools: readonly ResolvedTool["tool"][];
  #runCode: { readonly declared: readonly ToolDefinition[]; readonly tool: ResolvedTool["tool"] } | undefined;

  constructor(given: OwnBox, options: CodeModeOptions) {
    const { always = [] } = options;
    const search = given instanceof SearchBox ? given : undefined;
    const source = search?.source ?? given;
    super({ owner: "codeMode()", isFixed: factsOf(always?.length === 0 ? given : source).isFixed });
    this.#given = given;
    this.#search = search;
    this.#source = source;
    this.#limits = limitsOf(options);
    const usage = "Gives their declarations. Call them in run_code, or one at a time with call_tool.";
    this.#searchTools = search ? [search.searchTool(usage, declarationsOf), search.callTool] : [];
    const names = search && Array.isArray(always) ? [...search.offered.always, ...always] : always;
    this.#offered = new OfferedTools("codeMode", source, names, () => [
      ...this.#searchTools,
      this.#runCodeTool(),
    ]);
  }

  get description(): string | undefined {
    return this.#given.description;
  }

  definitions(): readonly ToolDefinition[] {
    return this.#offered.definitions();
  }

  onChange(listener: () => void): () => void {
    return this.#offered.onChange(listener);
  }

  protected findTool(name: string): ResolvedTool | undefined {
    return this.#offered.find(name);
  }

  /** Made again when the tools that it declares have changed. */
  #runCodeTool(): ResolvedTool["tool"] {
    const declared = this.#search ? this.#offered.direct() : this.#source.definitions();
    if (!this.#runCode || !equalJson(this.#runCode.declared, declared)) {
      const description = [
        USAGE,
        this.#search && "`tools` also has every tool that search_tools finds.",
        (declared.length > 0 || !this.#search) && declarationsOf(declared),
      ];
      const tool = runCodeTool(description.filter(Boolean).join("\n"), this.#codeTools(), this.#limits);
      this.#runCode = { declared, tool };
    }
    return this.#runCode.tool;
  }

  #codeTools(): CodeTools {
    const source = this.#source;
    return {
      names: () => source.definitions().map(({ name }) => name),
      call: (name, args, options) => {
        const isSearchTool = this.#searchTools.some(({ definition }) => definition.name === name);
        // A tool of the source keeps its name, since the declarations show it under that name.
        return (isSearchTool && !source.resolveTool(name) ? this.#given : source).call(name, args, options);
      },
      adviceOnPending: (name) => {
        if (this.#offered.always.includes(name)) return "Call it directly, outside run_code.";
        return this.#search ? "Call it with call_tool, outside run_code." : "Tell the user.";
      },
    };
  }
}
