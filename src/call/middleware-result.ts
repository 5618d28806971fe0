import type { Call } from "./call.js";
import type { Content } from "./content.js";
import { adoptResult, renderValue } from "./to-result.js";
import {
  asToolResult,
  builderInputOf,
  isToolResult,
  revised,
  succeeded,
  textOf,
  type ToolResult,
  type ToolSuccess,
} from "./tool-result.js";

/**
 * The result for what middleware returned. `given` is what its `next()` gave. In an edited copy such as
 * `{ ...result, value }`, the other fields follow the edit, so that what it removed leaves by no other way.
 */
export function fromMiddleware(call: Call, returned: unknown, given: ToolResult | undefined): ToolResult {
  const result = asToolResult(returned, "Middleware");
  if (!result.ok || builderInputOf(result)) return adoptResult(call, result);
  if (isToolResult(returned)) return result;

  const before = given?.ok ? given : undefined;
  const { text, json, value } = result;
  // Without an original, as for a result from a cache, text that is only the JSON counts as unchanged.
  const hasOwnText = before ? text !== before.text : json === undefined || text !== textOf(json);
  if (before && json !== before.json && (json !== undefined || value === before.value))
    return hasOwnText || json === undefined ? result : revised(result, { text: textOf(json) });
  if (value !== before?.value) {
    const rendered = renderValue(call, value, result.repairs ?? [], hasOwnText ? text : undefined);
    const content = [...(rendered.content ?? []), ...attachedContent(result, before)];
    return content.length > 0 ? revised(rendered, { content: [...new Set(content)] }) : rendered;
  }
  // Text that was only added to hides nothing.
  return !before || text.includes(before.text) ? result : revised(result, { json: text });
}

/** The media of a result that did not come from the value which middleware replaced. */
function attachedContent({ content = [] }: ToolSuccess, before: ToolSuccess | undefined): Content[] {
  const replaced =
    before && content.length > 0 ? succeeded("", before.value, [], "", before.value).content : undefined;
  return content.filter((item) => !replaced?.includes(item));
}
