import { counted } from "../../src/json/shorten.js";
import { takePositionals, type Command } from "../command.js";
import { describeTool, tokenCost } from "../describe-tool.js";
import { listForTarget, readTarget } from "../list-target.js";
import { LOAD_HELP, loadFlags, loadTools, MODULE_HELP } from "../load/load-tools.js";
import { takeOutput } from "../terminal.js";

const options = { ...loadFlags, json: { type: "boolean" }, target: { type: "string" } } as const;

/** `toolcrib list`. */
export const command: Command<typeof options> = {
  usage: `Usage: toolcrib list <module> [options]

Shows each tool's description and parameters, and roughly how many tokens its definition costs.
Resources and prompts follow the tools.

${MODULE_HELP}

Options:
  --json               Print the definitions as JSON
  --target <name>      Print exactly what that API is sent, such as anthropic or openai-strict
${LOAD_HELP}`,
  options,
  async run(flags, positionals) {
    const { module } = takePositionals(positionals, ["module"]);
    const target = flags.target === undefined ? undefined : readTarget(flags.target);
    const output = takeOutput();
    const box = await loadTools(module, flags);
    const definitions = box.definitions();
    if (target) return listForTarget(target, definitions, output);
    const resources = box.sideBox?.("resource")?.definitions() ?? [];
    const prompts = box.sideBox?.("prompt")?.definitions() ?? [];
    const tools = definitions.map((definition) => ({ ...definition, tokens: tokenCost(definition) }));
    const tokens = tools.reduce((sum, tool) => sum + tool.tokens, 0);
    const total = `${counted(tools.length, "tool")}, ~${tokens} tokens in each request`;
    const more = Object.entries({ resources, prompts }).filter(([, list]) => list.length > 0);
    const counts = more.map(([plural, list]) => counted(list.length, plural.slice(0, -1)));
    const described = [...definitions, ...resources, ...prompts].map(describeTool);
    if (flags.json) output.json({ tools, tokens, ...Object.fromEntries(more) });
    else output.text([...described, [total, ...counts].join("; ")].join("\n\n"));
    return 0;
  },
};
