import { answerOf, calledAs, forwardDepthOf, forwardedFrom, withAnswer } from "../call/call-options.js";
import type { Call } from "../call/call.js";
import type { CallOptions, ToolCall } from "../call/policy.js";
import type { ToolContext } from "../call/tool-settings.js";
import { copyJson, equalJson } from "../json/json.js";

/**
 * The options that a hand-written box gets, and may pass on to another box. The dispatcher there must not run the
 * middleware again or ask twice about one call. Its own approvers are still asked, and so are the outer ones about
 * a call with other arguments.
 */
export function forwardOptions(call: Call, args: unknown, context: ToolContext): CallOptions {
  const { isApproved, name, resolved, tool } = call;
  const {
    middleware: _,
    needsApproval,
    approve,
    onProgress,
    onError,
    serialize,
    instrument,
    ...rest
  } = call.options;
  const sent = needsApproval || isApproved ? copyJson(args) : undefined;
  const hasOwnName = (inner: { name: string }): boolean => inner.name === tool.definition.name;
  const asOuter = (inner: ToolCall): ToolCall =>
    hasOwnName(inner) ? { ...inner, name, definition: resolved.definition } : inner;

  // The box may have renamed the tool. Another tool that merely gets equal arguments is not approved by that.
  const isSameTool = ({ name: innerName, definition: { description, parameters } }: ToolCall): boolean =>
    innerName === tool.definition.name ||
    (description === tool.definition.description && equalJson(parameters, tool.definition.parameters));
  let approvedName: string | undefined;
  const isCovered = (inner: ToolCall): boolean =>
    isApproved &&
    isSameTool(inner) &&
    equalJson(inner.args, sent) &&
    (approvedName ??= inner.name) === inner.name;
  const isChecked = (inner: ToolCall): boolean => hasOwnName(inner) && equalJson(inner.args, sent);

  const options: CallOptions = {
    ...rest,
    signal: context.signal,
    needsApproval:
      isApproved ||
      (typeof needsApproval === "function"
        ? (inner) => !isChecked(inner) && needsApproval(asOuter(inner))
        : needsApproval),
    approve:
      approve || isApproved
        ? (inner) => isCovered(inner) || (approve ? approve(asOuter(inner)) : "later")
        : undefined,
    serialize: serialize && ((value) => ((call.isSerialized = true), serialize(value))),
    instrument: instrument && ((inner, run) => hasOwnName(inner) || instrument(inner, run)),
    onError: onError && ((cause, about) => onError(cause, hasOwnName(about) ? { ...about, name } : about)),
    onProgress: onProgress && (({ progress, total, message }) => context.progress(progress, total, message)),
  };
  // An answer that this dispatcher has used must not approve a second call.
  const answer = answerOf(call.options);
  const isForInner = (answer?.depth ?? 0) > forwardDepthOf(call.options);
  const named = name === tool.definition.name ? options : calledAs(options, name);
  return forwardedFrom(withAnswer(named, isForInner ? answer : undefined), call.options);
}
