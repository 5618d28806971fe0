import type { JsonSchema } from "../../src/json/json.js";
import { checkUri } from "../../src/mcp/check-uri.js";
import { fail, type Context } from "./context.js";
import type { ToolMember } from "./tool-members.js";

/**
 * Reports a resource whose URI does not fit its parameters, or is in `taken`, the methods of its class by URI.
 * A URI that is only known at run time is checked at registration.
 */
export function checkResourceUri(
  context: Context,
  { key, uris: [uri, second] = [] }: ToolMember,
  parameters: JsonSchema,
  taken: Map<string, string>,
): undefined {
  if (second)
    return fail(context, second.node, `\`${key}\` has @resource twice.`, "Write a method for each URI.");
  if (uri?.value === undefined) return undefined;
  const other = taken.get(uri.value);
  taken.set(uri.value, key);
  const problem =
    other === undefined
      ? checkUri(uri.value, parameters)
      : { cause: `is also that of \`${other}\``, remedy: "Give one of them another URI." };
  return (
    problem && fail(context, uri.node, `the URI of resource \`${key}\` ${problem.cause}.`, problem.remedy)
  );
}
