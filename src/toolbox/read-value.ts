import { feedback } from "../arguments/feedback/feedback.js";
import type { Issue } from "../arguments/issue.js";
import type { JsonSchema } from "../json/json.js";
import { lazyParser } from "../arguments/lazy-parser.js";
import { inputSourceOf } from "./input-source.js";
import type { Policy } from "../call/policy.js";
import type { StandardSchema } from "./tool.js";

/** Reads a model's JSON against a schema whose root may be of any type. */
export interface SchemaReader<T> {
  readonly jsonSchema: JsonSchema;
  /** Compiles the schema, and rejects if it is broken. `read` does this when it has to. */
  ready(): Promise<unknown>;
  /** A string is JSON text. */
  read(
    input: unknown,
    policy?: Pick<Policy, "repair" | "limits">,
  ): Promise<{ ok: true; value: T } | { ok: false; text: string; issues: readonly Issue[] }>;
}

/** The parsing, validation, repair and conversion of a tool's arguments, for a value that goes to no tool. */
export function schemaReader<T = unknown>(schema: JsonSchema | StandardSchema<T>): SchemaReader<T> {
  const source = inputSourceOf(schema);
  const reader = lazyParser(source);
  return {
    jsonSchema: source.parameters,
    ready: async () => reader(),
    async read(input, { repair = true, limits } = {}) {
      const open = await reader();
      const reading = await open.parse(input, { repair, limits });
      return reading.ok
        ? { ok: true, value: reading.value as T }
        : { ok: false, ...feedback("Invalid answer:", reading.issues) };
    },
  };
}
