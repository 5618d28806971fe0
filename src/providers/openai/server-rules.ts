import type { JsonSchema } from "../../json/json.js";
import { type Dialect, OLLAMA, OPENAI, OPENAI_FINE_TUNED, OPENAI_STRICT } from "../../dialects/dialect.js";
import { TARGET_RULES, type TargetRules } from "../../dialects/targets.js";
import type { StrictOption } from "../offer-tools.js";
import { outputSchema } from "../output-schema.js";

/** For a server that shows the model only the structure of a schema. */
export interface ConstraintsOption {
  /**
   * Moves bounds, formats, patterns and defaults into the descriptions, because Ollama drops them from a schema. For
   * a model, the default is true if the client's URL has port 11434 or `ollama` in its host name.
   */
  readonly describeConstraints?: boolean | undefined;
}

/** Whether a client's URL looks like Ollama's. */
export function isOllama(baseURL = ""): boolean {
  return /^\w+:\/\/[^/]*(:11434\b|ollama)/.test(baseURL);
}

/** Whether a client's URL is OpenAI's own, or Azure's copy of it. */
export function isOpenAI(baseURL = ""): boolean {
  return /^https:\/\/[^/]*\b(api\.openai|openai\.azure)\.com(\/|$)/.test(baseURL);
}

/** In strict mode a fine-tuned model takes fewer keywords. */
function strictDialect(modelName: string): Dialect {
  return modelName.startsWith("ft:") ? OPENAI_FINE_TUNED : OPENAI_STRICT;
}

/** The rules for the tools of one of OpenAI's APIs. */
export function openaiRules(
  api: "openai" | "openai-responses",
  { strict, describeConstraints }: StrictOption & ConstraintsOption,
  modelName = "",
): TargetRules {
  return {
    ...TARGET_RULES[api],
    ...(describeConstraints && { dialect: OLLAMA }),
    ...(strict && { strict: describeConstraints ? OPENAI_FINE_TUNED : strictDialect(modelName) }),
  };
}

/** The `json_schema` format for a typed answer: strict if the schema has a strict form. */
export function jsonSchemaFormat(
  output: JsonSchema | undefined,
  modelName: string,
): { name: string; schema: JsonSchema; strict: boolean } | undefined {
  const strict = outputSchema(output, strictDialect(modelName));
  const converted = strict ?? outputSchema(output, OPENAI);
  return converted && { name: "answer", schema: converted.schema, strict: strict !== undefined };
}
