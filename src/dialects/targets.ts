import { ANTHROPIC, ANTHROPIC_STRICT, type Dialect, GEMINI, OPENAI, OPENAI_STRICT } from "./dialect.js";
import { ANTHROPIC_BUDGET, type Budget } from "./strict-limits.js";
import type { NameRule } from "./tool-names.js";

/** What one API demands of the tools in a request. */
export interface TargetRules {
  /** The provider, as messages name it. */
  readonly provider: string;
  readonly names: NameRule;
  readonly maxTools?: number;
  readonly dialect: Dialect;
  /** The dialect to try first, if strict mode is wanted. */
  readonly strict?: Dialect;
  /** What all the strict tools of a request may take together. */
  readonly budget?: Budget;
}

const LONG_NAMES: NameRule = { character: /[\w-]/, maxLength: 128 };

const chat: TargetRules = {
  provider: "OpenAI",
  names: { character: /[\w-]/, maxLength: 64 },
  maxTools: 128,
  dialect: OPENAI,
};
const responses: TargetRules = { provider: "OpenAI", names: LONG_NAMES, dialect: OPENAI };
const anthropic: TargetRules = { provider: "Anthropic", names: LONG_NAMES, dialect: ANTHROPIC };
const gemini: TargetRules = {
  provider: "Gemini",
  names: { character: /[\w.:-]/, first: /[A-Za-z_]/, maxLength: 128 },
  maxTools: 512,
  dialect: GEMINI,
};

/** The rules of each API, with and without strict mode. */
export const TARGET_RULES = {
  openai: chat,
  "openai-strict": { ...chat, strict: OPENAI_STRICT },
  "openai-responses": responses,
  "openai-responses-strict": { ...responses, strict: OPENAI_STRICT },
  anthropic,
  "anthropic-strict": { ...anthropic, strict: ANTHROPIC_STRICT, budget: ANTHROPIC_BUDGET },
  gemini,
} satisfies Record<string, TargetRules>;
