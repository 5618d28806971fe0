import type { AssistantMessage, ModelCall } from "../agent/model.js";
import { equalJson, type Json } from "../json/json.js";
import type { ToolPlan } from "../dialects/plan-tools.js";
import { splitThinking } from "./think-tags.js";
import type { ReceivedCall } from "./read-calls.js";
import { objectOf, withOwnKeys } from "./wire-calls.js";

/** The text and calls in a native turn. */
export interface NativeContents {
  readonly text: string;
  readonly calls: readonly ReceivedCall[];
}

/** Arguments without the wrapper that a history puts around text that does not parse. */
function unwrapped(args: unknown): Json {
  const object = objectOf((args ?? {}) as Json);
  return typeof object.INVALID_JSON === "string" ? object.INVALID_JSON : object;
}

function isSameCall(call: ModelCall, native: ReceivedCall | undefined, plan: ToolPlan): boolean {
  if (!native || (native.id ?? call.id) !== call.id) return false;
  if (![call.name, plan.names.toWire(call.name)].includes(native.name ?? "")) return false;
  return equalJson(unwrapped(withOwnKeys(unwrapped(native.args), call.name, plan)), unwrapped(call.args));
}

/** Whether a message's text or calls differ from those of its native turn, which must then not be sent. */
export function wasEdited(
  { text, calls }: AssistantMessage,
  native: NativeContents,
  plan: ToolPlan,
): boolean {
  // Blank blocks of text are not kept in a native turn.
  const squeeze = (each: string): string => each.replace(/\s+/g, "");
  const readings = [
    native.text,
    ...[false, true].map((isTyped) => splitThinking(native.text, isTyped).answer),
  ];
  return (
    !readings.some((reading) => reading === text || squeeze(reading) === squeeze(text)) ||
    calls.length !== native.calls.length ||
    !calls.every((call, index) => isSameCall(call, native.calls[index], plan))
  );
}
