import type { ModelCall } from "../agent/model.js";
import { equalJson, type Json } from "../json/json.js";
import type { PlannedTool, ToolPlan } from "../dialects/plan-tools.js";
import { strictJson } from "../json/strict-json.js";
import { isPlaceholder, pieceText } from "./argument-pieces.js";
import { objectText, toolNamed, withOwnKeys } from "./wire-calls.js";

/** A call as a provider sent it. Local servers leave out more than the SDKs' types admit. */
export interface ReceivedCall {
  readonly id?: string | null | undefined;
  readonly name?: string | null | undefined;
  readonly args: unknown;
  /** Set if a stream held arguments that may be this call's or another's. */
  readonly isGarbled?: boolean | undefined;
}

const GARBLED =
  "This call did not run, because its arguments were mixed up with another call's on the way. " +
  "Send it again, one call at a time.";
const NO_ARGUMENTS =
  "This call did not run, because no arguments arrived with it. Send it again with its arguments. " +
  "If you meant the defaults, write them out.";
const MAY_BE_PLACEHOLDER =
  "This call did not run, because it arrived empty and may only be the start of another call of this turn. " +
  "If you meant it as a call of its own, send it again by itself.";

/** Whether a tool has any parameters. */
export function takesArguments({ schema }: PlannedTool): boolean {
  const { properties = {}, additionalProperties, patternProperties } = schema as Record<string, unknown>;
  return Object.keys(properties as object).length > 0 || Boolean(additionalProperties || patternProperties);
}

/** Whether a call came with no arguments at all, not even `{}`. */
function lacksArguments({ args }: ReceivedCall): boolean {
  return /^(?:null|none|undefined|"")?$/i.test(pieceText(args).trim());
}

/** Whether `other` may hold the real arguments of `call`, which has none or only `{}`. */
function mayComplete(other: ReceivedCall, call: ReceivedCall): boolean {
  const isRelated = !other.name || (Boolean(call.id) && other.id === call.id && other.name === call.name);
  return isRelated && !lacksArguments(other) && !isPlaceholder(pieceText(other.args));
}

function problemOf(call: ReceivedCall, all: readonly ReceivedCall[], tool?: PlannedTool): string | undefined {
  if (call.isGarbled) return GARBLED;
  if (!tool || !takesArguments(tool)) return undefined;
  if (lacksArguments(call)) return NO_ARGUMENTS;
  const mayBePlaceholder =
    isPlaceholder(pieceText(call.args)) && all.some((other) => mayComplete(other, call));
  return mayBePlaceholder ? MAY_BE_PLACEHOLDER : undefined;
}

/** Compares parsed values, and digits as text, since parsing rounds long numbers. */
function hasSameArguments(left: ReceivedCall, right: ReceivedCall): boolean {
  if (lacksArguments(left) !== lacksArguments(right)) return false;
  const [one = "", other = ""] = [left, right].map(({ args }) => objectText((args ?? {}) as Json));
  const longNumbers = (text: string) => (text.match(/\d{16,}/g) ?? []).sort();
  return equalJson(strictJson(one), strictJson(other)) && equalJson(longNumbers(one), longNumbers(other));
}

/** Whether a call only repeats another one with its id: exactly, or as an announcement without the arguments. */
function isRepeat(call: ReceivedCall, all: readonly ReceivedCall[]): boolean {
  const twins = all.filter(({ id, name }) => id && id === call.id && name === call.name);
  if (lacksArguments(call) && !twins.every(lacksArguments)) return true;
  return twins.slice(0, twins.indexOf(call)).some((earlier) => hasSameArguments(earlier, call));
}

/**
 * Reads the calls among the parts of one turn, and gives each at its part's index. It undoes all renaming, gives each call its
 * own id, and leaves out repeats. `toReceived` gives nothing for a part that is no call.
 */
export function readCalls<Part>(
  parts: readonly Part[],
  plan: ToolPlan,
  toReceived: (part: Part) => ReceivedCall | undefined,
): (ModelCall | undefined)[] {
  const byPart = parts.map(toReceived);
  const all = byPart.filter((call) => call !== undefined);
  const ids = new Set<string>();
  return byPart.map((received) => {
    if (!received || isRepeat(received, all)) return undefined;
    const id =
      received.id && !ids.has(received.id) ? received.id : `call_${crypto.randomUUID().replaceAll("-", "")}`;
    ids.add(id);
    const calledAs = received.name ?? "";
    const name = plan.names.fromWire(calledAs);
    const tool = toolNamed(plan, name);
    const nullAsAbsent = tool?.strict && plan.rules.strict?.strict?.requireAll;
    const problem = problemOf(received, all, tool);
    return {
      id,
      name,
      args: withOwnKeys((received.args ?? {}) as Json, name, plan),
      ...(calledAs !== name && { calledAs }),
      ...(nullAsAbsent && { nullAsAbsent }),
      ...(problem && { problem }),
    };
  });
}
