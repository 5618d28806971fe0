import type { ModelCall } from "../agent/model.js";
import { isObject, type Json, type JsonObject } from "../json/json.js";
import type { PlannedTool, ToolPlan } from "../dialects/plan-tools.js";
import { renameKeys } from "../dialects/property-names.js";
import { strictJson } from "../dialects/strict-json.js";

/** A call as a provider sent it. Local servers leave out more than the SDKs' types admit. */
export interface ReceivedCall {
  readonly id?: string | null | undefined;
  readonly name?: string | null | undefined;
  readonly args: unknown;
}

/** A call as a provider takes it back in a history. */
export interface WireCall {
  readonly id: string;
  readonly name: string;
  /** The JSON text of an object. */
  readonly text: string;
}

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

/** Makes the function that reads the calls of one turn. It undoes all renaming and gives each call its own id. */
export function callReader(plan: ToolPlan): (received: ReceivedCall) => ModelCall {
  const ids = new Set<string>();
  return (received) => {
    const id =
      received.id && !ids.has(received.id) ? received.id : `call_${crypto.randomUUID().replaceAll("-", "")}`;
    ids.add(id);
    const calledAs = received.name ?? "";
    const name = plan.names.fromWire(calledAs);
    const tool = toolNamed(plan, name);
    let args = (received.args ?? {}) as Json;
    if (tool?.renames.size) {
      args = renameKeys(args, new Map([...tool.renames].map(([own, wire]) => [wire, own])));
    }
    const nullAsAbsent = tool?.strict && plan.rules.strict?.strict?.requireAll;
    return { id, name, args, ...(calledAs !== name && { calledAs }), ...(nullAsAbsent && { nullAsAbsent }) };
  };
}

/** A call under the names that the provider knows, with text that it will parse. */
export function toWireCall({ id, name, args }: ModelCall, plan: ToolPlan): WireCall {
  const renames = toolNamed(plan, name)?.renames;
  const text = objectText(args);
  return { id, name: plan.names.toWire(name), text: renames?.size ? renameKeys(text, renames) : text };
}
