import type { Issue } from "../arguments/issue.js";
import type { JsonSchema } from "../arguments/json.js";
import { LazyReader } from "../arguments/lazy-reader.js";
import { inputSourceOf } from "./input-source.js";
import type { Policy } from "./policy.js";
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
  const reader = new LazyReader(source);
  return {
    jsonSchema: source.parameters,
    ready: () => reader.ready(),
    async read(input, { repair = true, limits } = {}) {
      const open = await reader.ready();
      const reading = await open.read(input, { repair, limits });
      return reading.ok
        ? { ok: true, value: reading.value as T }
        : { ok: false, ...open.feedback("Invalid answer:", reading.issues) };
    },
  };
}
