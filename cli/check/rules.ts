import type { Diagnostic } from "../../schema-gen/diagnostic.js";

/** Each rule of `toolcrib check`, with the severity of its findings. */
export const RULES = {
  refused: "error",
  "no-description": "error",
  "unknown-tool": "error",
  "masked-error": "warning",
  "no-title": "warning",
  "no-hints": "warning",
  "same-description": "warning",
  "too-large": "warning",
} as const satisfies Record<string, Diagnostic["severity"]>;

/** The name of a rule, by which it can be silenced. */
export type Rule = keyof typeof RULES;

/** What a rule found, before it has a place in the source. */
export interface Problem {
  readonly rule: Rule;
  readonly tool: string;
  readonly message: string;
  readonly remedy: string;
}
