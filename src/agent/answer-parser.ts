import { feedback } from "../arguments/feedback/feedback.js";
import { lazyParser } from "../arguments/lazy-parser.js";
import type { ParseSettings } from "../arguments/parsed-arguments.js";
import type { JsonSchema } from "../json/json.js";
import { inputSourceOf } from "../toolbox/input-source.js";
import type { StandardSchema } from "../toolbox/tool.js";

/** Parses a model's answer against a schema whose root may be of any type. */
export interface AnswerParser {
  readonly jsonSchema: JsonSchema;
  /** Compiles the schema, and rejects if it is broken. */
  ready(): Promise<unknown>;
  /** Gives the value, or the feedback for the model. */
  parse(
    text: string,
    settings: ParseSettings,
  ): Promise<{ ok: true; value: unknown } | { ok: false; text: string }>;
}

/** Parses, repairs, validates and converts an answer as a tool's arguments would be. */
export function answerParser(schema: JsonSchema | StandardSchema): AnswerParser {
  const source = inputSourceOf(schema);
  const parser = lazyParser(source);
  return {
    jsonSchema: source.parameters,
    ready: async () => parser(),
    async parse(text, settings) {
      const parsed = await (await parser()).parse(text, settings);
      return parsed.ok ? parsed : { ok: false, text: feedback("Invalid answer:", parsed.issues).text };
    },
  };
}
