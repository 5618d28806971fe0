import type { ToolDefinition } from "../call/tool-definition.js";
import { checkOptionKeys } from "../json/option-keys.js";
import { checkAlways } from "../search/always.js";
import { callTool } from "../search/call-tool.js";
import { searchPartsOf, type SearchParts } from "../search/searchable.js";
import type { InnerTools } from "../toolbox/added-tool.js";
import { toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { wrapped } from "../toolbox/wrapped.js";
import { declarationsOf } from "./declarations.js";
import { LIMIT_NAMES, limitsOf, type CodeLimits } from "./limits.js";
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
 *
 * @example
 * new Agent({ model, tools: codeMode(tools) });
 */
export function codeMode(source: ToolSource, options: CodeModeOptions = {}): ToolBox {
  checkOptionKeys(options, ["always", ...LIMIT_NAMES], "codeMode");
  const { always = [] } = options;
  const limits = limitsOf(options);
  const search = searchPartsOf(Object(source) as object);
  const box = toOwnBox(search?.source ?? source);
  checkAlways("codeMode", box, always);
  const offer = [...(search?.always ?? []), ...always];

  function adviceOnPending(name: string, tools: InnerTools): string {
    const offered = offer.flatMap((own) => box.resolveTool(own)?.definition ?? []);
    if (offered.some((tool) => tools.show(tool)?.name === name)) return "Call it directly, outside the code.";
    const { name: own, description, parameters } = callTool;
    const caller = search && tools.show({ name: own, description, parameters } as ToolDefinition);
    return caller ? `Call it with ${caller.name}, outside the code.` : "Tell the user.";
  }
  const runCode = runCodeTool(limits, adviceOnPending);
  if (search) return withSearch(search, offer, runCode);
  const describe = (tools: readonly ToolDefinition[]): string => `${USAGE}\n${declarationsOf(tools)}`;
  return wrapped(box, { offer, tools: [{ ...runCode, description: USAGE, describe }] });
}

function withSearch(
  search: SearchParts,
  offer: readonly string[],
  runCode: ReturnType<typeof runCodeTool>,
): ToolBox {
  const usage = "Gives their declarations. Call them in run_code, or one at a time with call_tool.";
  const searchTools = [search.searchTool(usage, declarationsOf), callTool];
  const description = `${USAGE}\n\`tools\` also has every tool that search_tools finds.`;
  const describe = (tools: readonly ToolDefinition[]): string =>
    `${description}\n${declarationsOf(tools.filter(({ name }) => offer.includes(name)))}`;
  // Code can search too. A tool of the source keeps its name, since the declarations show it under that name.
  const forCode = searchTools.filter(({ name }) => !toOwnBox(search.source).resolveTool(name));
  return wrapped(wrapped(search.source, { tools: forCode }), {
    offer,
    tools: [
      ...searchTools,
      { ...runCode, description, mentions: ["search_tools"], ...(offer.length > 0 && { describe }) },
    ],
    description: search.description,
  });
}
