import { explain } from "../arguments/feedback/explain.js";
import { feedback } from "../arguments/feedback/feedback.js";
import type { Issue } from "../arguments/issue.js";
import type { Policy } from "../call/policy.js";
import { messageOf } from "../call/tool-error.js";
import { cached } from "../json/cached.js";
import type { JsonSchema } from "../json/json.js";
import { formats } from "../schema/formats.js";
import { SchemaInterpreter } from "../schema/interpreter.js";
import { normalize } from "../schema/normalize.js";
import { SchemaGraph } from "../schema/schema-graph.js";
import { reportFault } from "./report-fault.js";

/** The property of structured content that holds a result's text, if the result does not match the output schema. */
export const FALLBACK_KEY = "_unstructured";

/** What a result has for a back reference, and for a number that JSON lacks. The type is not wrong about those. */
const STAND_INS: readonly unknown[] = ["[circular]", "NaN", "Infinity", "-Infinity"];

const graphs = /* @__PURE__ */ new WeakMap<JsonSchema, SchemaGraph>();

/** The graph of a schema of any draft. Throws if the schema is invalid. */
export function graphOf(schema: JsonSchema): SchemaGraph {
  return cached(
    graphs,
    schema,
    () =>
      new SchemaGraph(
        normalize(schema, () => undefined),
        formats,
      ),
  );
}

/** What is wrong with a schema, if anything. */
export function schemaFault(schema: JsonSchema): string | undefined {
  try {
    graphOf(schema);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** The ways in which a result's JSON value does not match an output schema. */
export function outputIssues(schema: JsonSchema, json: unknown): Issue[] {
  if (json === undefined) return [{ path: [], message: "the result has no JSON value" }];
  return explain(new SchemaInterpreter(graphOf(schema)), json);
}

function valueAt(json: unknown, path: Issue["path"]): unknown {
  return path.reduce(
    (value: unknown, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key],
    json,
  );
}

/** Tells the developer if a result does not match its output schema. The call itself still counts as a success. */
export function reportMismatch(name: string, json: unknown, output: JsonSchema, policy: Policy): void {
  const issues = outputIssues(output, json).filter(({ path }) => !STAND_INS.includes(valueAt(json, path)));
  if (issues.length === 0) return;
  const { text } = feedback(`The result of ${name} does not fit its output schema:`, issues);
  const cause = new Error(
    `${text}\nThe call succeeded. Correct the tool's return type or the value that it returns.`,
  );
  reportFault(policy, name, "invalid-definition", "The result does not fit its output schema", cause);
}
