import type { ToolDefinition } from "../../src/call/tool-definition.js";
import { messageOf } from "../../src/call/tool-error.js";
import { checkTarget, type Target } from "../../src/dialects/check-target.js";
import { cached } from "../../src/json/cached.js";
import { listTools } from "../../src/mcp/serve/list-tools.js";
import { termsOf } from "../../src/search/terms.js";
import { toOwnBox } from "../../src/toolbox/to-tool-box.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import { tokenCost } from "../describe-tool.js";
import type { Problem, Rule } from "./rules.js";
import { unknownTools } from "./unknown-tools.js";

/** What the user has chosen to check against. */
export interface CheckSettings {
  readonly targets: readonly Target[];
  readonly maxTokens: number;
}

/** The problems that show in what a model or a client is told. */
export function checkDefinitions(box: ToolBox, { targets, maxTokens }: CheckSettings): Problem[] {
  const tools = box.definitions();
  return [
    ...refusedByProviders(tools, targets),
    ...refusedByClients(box),
    ...tools.flatMap((tool) => gapsIn(tool, maxTokens)),
    ...unknownTools(tools),
    ...sameDescriptions(tools),
  ];
}

function refusedByProviders(tools: readonly ToolDefinition[], targets: readonly Target[]): Problem[] {
  return targets.flatMap((target) =>
    checkTarget(target, tools)
      .filter(({ severity }) => severity === "error")
      .map(({ tool, message, remedy }) => ({
        rule: "refused",
        tool,
        message: `${target}: ${message}`,
        remedy,
      })),
  );
}

/** The server adapts most schemas to its clients, and reports those that it cannot. */
function refusedByClients(box: ToolBox): Problem[] {
  const problems: Problem[] = [];
  const remedy = "Correct the schema: MCP clients would refuse it.";
  listTools(toOwnBox(box), {
    onError: (cause, { name }) =>
      problems.push({ rule: "refused", tool: name, message: `mcp: ${messageOf(cause)}`, remedy }),
  });
  return problems;
}

function gapsIn(tool: ToolDefinition, maxTokens: number): Problem[] {
  const { name, description, annotations: { title, readOnly, destructive } = {} } = tool;
  const problems: Problem[] = [];
  const add = (rule: Rule, what: string, remedy: string): number =>
    problems.push({ rule, tool: name, message: `tool \`${name}\` ${what}.`, remedy });
  if (!description.trim())
    add(
      "no-description",
      "has no description",
      "Say what it does and when to use it: a model chooses tools by that text.",
    );
  if (!title) add("no-title", "has no title", "Set `annotations.title`, which MCP clients show to people.");
  if (readOnly !== true && destructive === undefined) {
    const remedy = "Set `annotations.readOnly` to true, or set `annotations.destructive`.";
    add("no-hints", "has no hints, so MCP clients take it for destructive", remedy);
  }
  const tokens = tokenCost(tool);
  if (tokens > maxTokens) {
    const remedy = "Take a smaller type, shorten its descriptions, or raise --max-tokens.";
    add("too-large", `costs about ${tokens} tokens in each request, over the budget of ${maxTokens}`, remedy);
  }
  return problems;
}

/** Search knows a description only as its terms, so word order, endings and small words make no difference. */
function sameDescriptions(tools: readonly ToolDefinition[]): Problem[] {
  const firstByTerms = new Map<string, string>();
  return tools.flatMap(({ name, description }): Problem | [] => {
    const terms = [...new Set(termsOf(description))].sort().join(" ");
    const first = terms ? cached(firstByTerms, terms, () => name) : name;
    if (first === name) return [];
    const message = `to a search, tool \`${name}\` has the same description as \`${first}\`.`;
    return { rule: "same-description", tool: name, message, remedy: "Say in each what sets it apart." };
  });
}
