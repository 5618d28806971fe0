import type { ModelCall } from "../agent/model.js";
import { equalJson, isObject, type Json, type JsonObject } from "../json/json.js";
import type { PlannedTool, ToolPlan } from "../dialects/plan-tools.js";
import { renameKeys } from "../dialects/property-names.js";
import { strictJson } from "../dialects/strict-json.js";

/** A call as a provider sent it. Local servers leave out more than the SDKs' types admit. */
export interface ReceivedCall {
  readonly id?: string | null | undefined;
  readonly name?: string | null | undefined;
  readonly args: unknown;
  /** Set if a stream held arguments that may be this call's or another's. */
  readonly isGarbled?: boolean | undefined;
}

/** A call as a provider takes it back in a history. */
export interface WireCall {
  readonly id: string;
  readonly name: string;
  /** The JSON text of an object. */
  readonly text: string;
}

const GARBLED =
  "This call did not run, because its arguments were mixed up with another call's on the way. " +
  "Send it again, one call at a time.";
const NO_ARGUMENTS =
  "This call did not run, because no arguments arrived with it. Send it again with its arguments. " +
  "If you meant the defaults, write them out.";

function toolNamed(plan: ToolPlan, name: string): PlannedTool | undefined {
  return plan.tools.find(({ definition }) => definition.name === name);
}

/**
 * `args` as the text of a JSON object, which is all that a history may hold. Anything else is wrapped, so that the
 * model still sees what it sent.
 */
export function objectText(args: Json): string {
  const text = typeof args === "string" ? args : JSON.stringify(args);
  if (args === null || text.trim() === "") return "{}";
  return isObject(strictJson(text)) ? text : JSON.stringify({ INVALID_JSON: text });
}

/** `args` as an object for a history. */
export function objectOf(args: Json): JsonObject {
  return JSON.parse(objectText(args)) as JsonObject;
}

/** `args` with the property names that the provider was given changed back to the tool's own. */
export function withOwnKeys(args: Json, name: string, plan: ToolPlan): Json {
  const renames = toolNamed(plan, name)?.renames;
  return renames?.size ? renameKeys(args, new Map([...renames].map(([own, wire]) => [wire, own]))) : args;
}

/** Whether a tool has any parameters. */
export function takesArguments({ schema }: PlannedTool): boolean {
  const { properties = {}, additionalProperties, patternProperties } = schema as Record<string, unknown>;
  return Object.keys(properties as object).length > 0 || Boolean(additionalProperties || patternProperties);
}

function problemOf({ args, isGarbled }: ReceivedCall, tool: PlannedTool | undefined): string | undefined {
  if (isGarbled) return GARBLED;
  const isMissing =
    args === undefined || args === null || (typeof args === "string" && /^(null)?$/.test(args.trim()));
  return isMissing && tool && takesArguments(tool) ? NO_ARGUMENTS : undefined;
}

/** Compares parsed values, and digits as text, since parsing rounds long numbers. */
function isSameCall(left: ReceivedCall, right: ReceivedCall): boolean {
  if (left.id !== right.id || left.name !== right.name) return false;
  const [one = "", other = ""] = [left, right].map(({ args }) => objectText((args ?? {}) as Json));
  const longNumbers = (text: string) => (text.match(/\d{16,}/g) ?? []).sort();
  return equalJson(strictJson(one), strictJson(other)) && equalJson(longNumbers(one), longNumbers(other));
}

/**
 * Makes the function that reads the calls of one turn. It undoes all renaming and gives each call its own id. For an
 * exact repeat of a call with the same id, it returns nothing.
 */
export function callReader(plan: ToolPlan): (received: ReceivedCall) => ModelCall | undefined {
  const earlier: ReceivedCall[] = [];
  return (received) => {
    if (received.id && earlier.some((call) => isSameCall(call, received))) return undefined;
    const ownId = earlier.some((call) => call.id === received.id) ? undefined : received.id;
    earlier.push(received);
    const calledAs = received.name ?? "";
    const name = plan.names.fromWire(calledAs);
    const tool = toolNamed(plan, name);
    const nullAsAbsent = tool?.strict && plan.rules.strict?.strict?.requireAll;
    const problem = problemOf(received, tool);
    return {
      id: ownId || `call_${crypto.randomUUID().replaceAll("-", "")}`,
      name,
      args: withOwnKeys((received.args ?? {}) as Json, name, plan),
      ...(calledAs !== name && { calledAs }),
      ...(nullAsAbsent && { nullAsAbsent }),
      ...(problem && { problem }),
    };
  };
}

/** A call under the names that the provider knows, with text that it will parse. */
export function toWireCall({ id, name, args }: ModelCall, plan: ToolPlan): WireCall {
  const renames = toolNamed(plan, name)?.renames;
  const text = objectText(args);
  return { id, name: plan.names.toWire(name), text: renames?.size ? renameKeys(text, renames) : text };
}
