import type { ToolDefinition } from "../src/call/tool-definition.js";
import { checkTarget, type Target } from "../src/dialects/check-target.js";
import { planTools, type ToolPlan } from "../src/dialects/plan-tools.js";
import { TARGET_RULES } from "../src/dialects/targets.js";
import { anthropicTools } from "../src/providers/anthropic/messages-format.js";
import { geminiTools } from "../src/providers/gemini/content-format.js";
import { chatTools } from "../src/providers/openai/chat-format.js";
import { responsesTools } from "../src/providers/openai/responses-format.js";
import { UsageError } from "./command.js";
import { readTargets } from "./targets.js";
import { note, type Output } from "./terminal.js";

/** The functions that write the `tools` of each API's request. */
const WRITERS: Readonly<Record<Target, (plan: ToolPlan) => unknown>> = {
  openai: chatTools,
  "openai-strict": chatTools,
  "openai-responses": responsesTools,
  "openai-responses-strict": responsesTools,
  anthropic: anthropicTools,
  "anthropic-strict": anthropicTools,
  gemini: geminiTools,
};

/** The value of `--target`, checked. */
export function readTarget(name: string): Target {
  const [target, ...more] = readTargets([name]) ?? [];
  if (target && more.length === 0) return target;
  throw new UsageError("list takes one --target.");
}

/** Prints the `tools` of a request to `target`, and notes what is lost. The status is 1 if any cannot be sent. */
export function listForTarget(
  target: Target,
  definitions: readonly ToolDefinition[],
  output: Output,
): number {
  output.json(WRITERS[target](planTools(definitions, TARGET_RULES[target])));
  const problems = checkTarget(target, definitions);
  for (const { severity, message, pointer, remedy } of problems)
    note(`${severity}: ${message}${pointer && ` (at ${pointer})`}\n  ${remedy}`);
  return problems.some(({ severity }) => severity === "error") ? 1 : 0;
}
