// When middleware edits one field of a result, the others must follow, so that what it removed leaves by no other way.
import type { Content } from "./content.js";
import { isIncomplete, markIncomplete } from "./cut-result.js";
import { adoptResult, renderValue, type Rendering } from "./to-result.js";
import {
  asToolResult,
  builderInputOf,
  isToolResult,
  withChanges,
  succeeded,
  textOf,
  visibleValueOf,
  withVisibleValue,
  type ToolResult,
  type ToolSuccess,
} from "./tool-result.js";

/** Runs one middleware, given as a function of its `next`, and gives the result for what it returned. */
export async function resultOfMiddleware<Changed>(
  call: Rendering,
  middleware: (next: (changed?: Changed) => Promise<ToolResult>) => unknown,
  rest: (changed?: Changed) => Promise<ToolResult>,
): Promise<ToolResult> {
  let last: { original: ToolResult; given: ToolResult; snapshot: ToolResult } | undefined;
  const returned = await middleware(async (changed) => {
    const original = await rest(changed);
    // Middleware may put the value in another shape, where the tool's type no longer says what to hide.
    const visible = visibleValueOf(original);
    const given = visible === undefined ? original : withChanges(original, { value: visible });
    last = { original, given, snapshot: { ...given } };
    return given;
  });

  const result = asToolResult(returned, "Middleware");
  // Middleware that rewrites failures must not end a pause.
  if (!result.ok && last?.original.ok === false && last.original.error.pending) return last.original;
  if (!result.ok || builderInputOf(result)) return adoptResult(call, result);
  if (isToolResult(returned) && returned !== last?.given) return result;
  if (!last?.snapshot.ok || !last.original.ok) return fromStored(call, result);

  const followed = followEdit(call, result, last.snapshot);
  const { value } = last.original;
  const isValueReplaced = followed.value === last.snapshot.value && followed.value !== value;
  return isValueReplaced ? withVisibleValue(withChanges(followed, { value }), followed.value) : followed;
}

/** A plain object that did not come from `next`, as from a cache. Its value decides, and text of its own is kept. */
function fromStored(call: Rendering, result: ToolSuccess): ToolSuccess {
  const { value, text, json, repairs } = result;
  if (value === undefined) return result;
  const ownText = json !== undefined && text === textOf(json) ? undefined : text;
  return withMedia(renderValue(call, value, repairs, ownText), result.content ?? []);
}

function followEdit(call: Rendering, result: ToolSuccess, before: ToolSuccess): ToolSuccess {
  const { text, json, value } = result;
  const isTextEdited = text !== before.text;
  if (json !== before.json && json !== undefined)
    return withChanges(result, isTextEdited ? {} : { text: textOf(json) });
  if (value !== before.value) return followValue(call, result, before);
  if (!isTextEdited) return result;
  // Text that was only added to hides nothing.
  return withChanges(result, text.includes(before.text) || json === undefined ? {} : { json: text });
}

function followValue(call: Rendering, result: ToolSuccess, before: ToolSuccess): ToolSuccess {
  const replacedMedia = succeeded("", before.value, [], "", before.value).content ?? [];
  const media = (result.content ?? []).filter((item) => !replacedMedia.includes(item));
  const render = (text?: string): ToolSuccess =>
    withMedia(renderValue(call, result.value, result.repairs, text), media);
  if (result.text !== before.text) return render(result.text);
  if (isIncomplete(before)) return markIncomplete(render(), call.options);

  const oldText = renderValue(call, before.value, []).text;
  const rendered = render();
  if (before.text.includes(oldText))
    return withChanges(rendered, { text: before.text.replace(oldText, () => rendered.text) });
  // The text is somebody's own, and may have been written to hide what the value holds.
  return withChanges(rendered, {
    text: before.text,
    ...(before.json === before.text && { json: before.text }),
  });
}

function withMedia(result: ToolSuccess, more: readonly Content[]): ToolSuccess {
  return more.length > 0
    ? withChanges(result, { content: [...new Set([...(result.content ?? []), ...more])] })
    : result;
}
