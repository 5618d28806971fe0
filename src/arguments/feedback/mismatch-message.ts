import { preview, quote } from "../../json/describe-value.js";
import { nearest } from "../../json/spelling.js";
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import type { Schema } from "../../schema/schema-object.js";
import { decodeString } from "../parse/decode-string.js";
import { DEFAULT_MAX_DEPTH } from "../parsed-arguments.js";
import { Refusal } from "../refusal.js";
import { describeSchema } from "./describe-schema.js";

/** `expected …; got …`, with a hint where there is one. */
export function mismatchMessage(interpreter: SchemaInterpreter, schema: Schema, value: unknown): string {
  return `expected ${describeSchema(interpreter.graph, schema)}; got ${preview(value)}${hint(interpreter, schema, value)}`;
}

function hint(interpreter: SchemaInterpreter, schema: Schema, value: unknown): string {
  const { graph, safeIntegersOnly } = interpreter;
  if (typeof value === "number" && safeIntegersOnly && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    return ", which is too large to be held exactly";
  }
  if (typeof value !== "string") return "";
  if (!graph.takes(schema, "string") && (graph.takes(schema, "array") || graph.takes(schema, "object"))) {
    const decoded = decodeString(value, DEFAULT_MAX_DEPTH);
    if (decoded instanceof Refusal)
      return `, in which ${decoded.cutOff ? "" : "there is a fault: "}${decoded.message}`;
  }
  return suggestion(value, graph.literals(schema));
}

/** `; did you mean …?` if `value` is close to one of the listed strings. */
export function suggestion(value: string, literals: readonly unknown[]): string {
  const [meant] = nearest(
    value,
    literals.filter((literal) => typeof literal === "string"),
  );
  return meant === undefined || meant === value ? "" : `; did you mean ${quote(meant)}?`;
}
