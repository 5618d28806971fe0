import type { Usage } from "../agent/model.js";

/** A `Usage` from a provider's counts. A missing total is 0, and a missing detail is left out. */
export function toUsage(counts: { readonly [Key in keyof Usage]: number | null | undefined }): Usage {
  const reported = Object.entries(counts).filter(([, count]) => typeof count === "number");
  return { inputTokens: 0, outputTokens: 0, ...Object.fromEntries(reported) };
}
