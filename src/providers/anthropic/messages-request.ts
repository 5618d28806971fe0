import type Anthropic from "@anthropic-ai/sdk";
import type { JsonSchema } from "../../json/json.js";
import { ANTHROPIC_STRICT } from "../../dialects/dialect.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { ANTHROPIC_BUDGET, type Budget } from "../../dialects/strict-limits.js";
import type { TargetRules } from "../../dialects/targets.js";
import { outputSchema } from "../output-schema.js";
import type { ChoiceFormat } from "../tool-choice.js";

type Body = Anthropic.MessageCreateParamsNonStreaming;

/** The `tool_choice` of Messages. It also holds the switch for parallel calls. */
export const ANTHROPIC_CHOICE: ChoiceFormat<Anthropic.ToolChoice> = {
  write(choice, setting) {
    if (choice === "none") return { type: "none" };
    const disable_parallel_tool_use =
      setting?.type === "none" ? undefined : setting?.disable_parallel_tool_use;
    if (typeof choice === "object") return { type: "tool", name: choice.name, disable_parallel_tool_use };
    return { type: choice === "auto" ? "auto" : "any", disable_parallel_tool_use };
  },
  unforced: (setting) => ANTHROPIC_CHOICE.write(setting.type === "none" ? "none" : "auto", setting),
};

/** Thinking is paid for out of `max_tokens`. From Claude 5 on, a model may think without being asked. */
export function defaultMaxTokens(
  { thinking, output_config }: Partial<Pick<Body, "thinking" | "output_config">>,
  modelName: string,
): number {
  if (thinking?.type === "enabled") return 8192 + thinking.budget_tokens;
  const thinks = thinking ? thinking.type !== "disabled" : /claude-[a-z]+-([5-9]|\d\d)\b/.test(modelName);
  if (!thinks) return 8192;
  return output_config?.effort === "max" || output_config?.effort === "xhigh" ? 64_000 : 21_000;
}

function subtract(budget: Budget, costs: readonly Budget[]): Budget {
  const left = ([what, limit]: [string, number]) => [
    what,
    costs.reduce((rest, cost) => rest - (cost[what] ?? 0), limit),
  ];
  return Object.fromEntries(Object.entries(budget).map(left)) as Budget;
}

/** The limits of strict mode are summed over a request, so strict tools in the settings leave less for the agent's. */
export function withHostedCosts(rules: TargetRules, hosted: readonly Anthropic.ToolUnion[]): TargetRules {
  const costs = hosted
    .filter((tool) => "strict" in tool && tool.strict)
    .map((tool) =>
      "input_schema" in tool ? outputSchema({ ...tool.input_schema }, ANTHROPIC_STRICT) : undefined,
    )
    .map((converted) => converted?.cost ?? { "strict tools": 1 });
  return { ...rules, budget: subtract(ANTHROPIC_BUDGET, costs) };
}

/** The format for a typed answer, if its schema has a strict form that fits in what the strict tools leave. */
export function outputFormat(
  output: JsonSchema | undefined,
  plan: ToolPlan,
): Anthropic.JSONOutputFormat | undefined {
  const converted = outputSchema(output, ANTHROPIC_STRICT);
  if (!converted) return undefined;
  const costs = [
    { ...converted.cost, "strict tools": 0 },
    ...plan.tools.flatMap((tool) => (tool.strict ? [tool.cost] : [])),
  ];
  const fits = Object.values(subtract(plan.rules.budget ?? ANTHROPIC_BUDGET, costs)).every(
    (left) => left >= 0,
  );
  return fits ? { type: "json_schema", schema: converted.schema } : undefined;
}

/**
 * Sets two cache breakpoints. One follows the tools and instructions, which other conversations share. The API
 * moves the other to the end of each request.
 */
export function withCaching(cache: boolean | "1h" | undefined, body: Body): Body {
  if (!cache) return body;
  const cache_control = body.cache_control ?? { type: "ephemeral", ...(cache === "1h" && { ttl: cache }) };
  const { system } = body;
  return {
    ...body,
    cache_control,
    ...(typeof system === "string" && { system: [{ type: "text", text: system, cache_control }] }),
  };
}
