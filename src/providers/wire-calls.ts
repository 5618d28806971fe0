import type { ModelCall } from "../agent/model.js";
import { isObject, type Json, type JsonObject } from "../json/json.js";
import type { PlannedTool, ToolPlan } from "../dialects/plan-tools.js";
import { renameKeys } from "../dialects/property-names.js";
import { strictJson } from "../json/strict-json.js";

/** A call as a provider takes it back in a history. */
export interface WireCall {
  readonly id: string;
  readonly name: string;
  /** The JSON text of an object. */
  readonly text: string;
}

/** The planned tool with this name of its own. */
export function toolNamed(plan: ToolPlan, name: string): PlannedTool | undefined {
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

/** A call under the names that the provider knows, with text that it will parse. */
export function toWireCall({ id, name, args }: ModelCall, plan: ToolPlan): WireCall {
  const renames = toolNamed(plan, name)?.renames;
  const text = objectText(args);
  return { id, name: plan.names.toWire(name), text: renames?.size ? renameKeys(text, renames) : text };
}
