import { OPENAI_FINE_TUNED } from "../../dialects/dialect.js";
import { TARGET_RULES, type TargetRules } from "../../dialects/targets.js";

/** The rules for one of OpenAI's APIs. In strict mode a fine-tuned model takes fewer keywords. */
export function openaiRules(api: "openai" | "openai-responses", strict = false, modelName = ""): TargetRules {
  if (!strict) return TARGET_RULES[api];
  const rules = TARGET_RULES[`${api}-strict`];
  return modelName.startsWith("ft:") ? { ...rules, strict: OPENAI_FINE_TUNED } : rules;
}
