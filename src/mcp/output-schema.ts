import { cached } from "../json/cached.js";
import { checkValue } from "../arguments/validate/check-value.js";
import { feedback } from "../arguments/feedback/feedback.js";
import type { JsonSchema } from "../json/json.js";
import { normalize } from "../schema/normalize.js";
import type { Policy } from "../call/policy.js";
import { messageOf } from "../call/tool-error.js";
import type { ToolFailure } from "../call/tool-result.js";
import { reportFault } from "./report-fault.js";

const normalized = /* @__PURE__ */ new WeakMap<JsonSchema, JsonSchema>();

/** The schema as `checkValue` takes it, whatever its draft. Throws if it is broken. */
function rulesOf(schema: JsonSchema): JsonSchema {
  return cached(normalized, schema, () => normalize(schema, () => undefined) as JsonSchema);
}

/** What is wrong with an output schema, if anything. */
export function schemaFault(schema: JsonSchema): string | undefined {
  try {
    rulesOf(schema);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/**
 * The failure for a result that does not fit its output schema, if it does not. It has been reported to the developer.
 * Its text keeps the result's and says that the tool ran, so that the model does not run it again.
 */
export function outputMismatch(
  { name, json, text }: { name: string; json?: unknown; text: string },
  output: JsonSchema,
  policy: Policy,
): ToolFailure | undefined {
  const issues =
    json === undefined ? [{ path: [], message: "no JSON value came" }] : checkValue(rulesOf(output), json);
  if (issues.length === 0) return undefined;
  const cause = new Error(feedback(`The result of ${name} does not fit its output schema:`, issues).text);
  const message = `The tool ran, but its result does not fit its output schema. The result was:\n${text}`;
  return reportFault(policy, name, "execution", message, cause);
}
