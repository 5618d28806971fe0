import type { Usage } from "./model.js";

const DETAILS = ["cacheReadTokens", "cacheWriteTokens", "reasoningTokens"] as const;

export const NO_USAGE: Usage = /* @__PURE__ */ Object.freeze({ inputTokens: 0, outputTokens: 0 });

/** The sum of two counts. Some servers count no tokens, and a detail is present only if either count has it. */
export function addUsage(total: Usage, more: Partial<Usage> = {}): Usage {
  const details = DETAILS.filter((key) => typeof (total[key] ?? more[key]) === "number");
  const keys = ["inputTokens", "outputTokens", ...details] as const;
  const sums = keys.map((key) => [key, (total[key] || 0) + (more[key] || 0)]);
  return Object.fromEntries(sums) as Usage;
}
