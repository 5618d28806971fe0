import { isObject } from "../json/json.js";
import { checkPolicy } from "../call/check-policy.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolOptions } from "../call/tool-settings.js";

const TYPES = {
  name: "string",
  description: "string",
  annotations: "object",
  toText: "function",
  keepJson: "boolean",
  display: "object",
};

/** Throws on a setting of the wrong type, which JavaScript callers can pass. */
export function checkToolOptions(options: ToolOptions, owner: string): void {
  if (!isObject(options as unknown)) throw new TypeError(`${owner}: the options must be an object.`);
  for (const [key, type] of Object.entries(TYPES)) {
    const value = options[key as keyof typeof TYPES];
    if (value !== undefined && typeof value !== type)
      throw new TypeError(`${owner}: \`${key}\` must be of type ${type}.`);
  }
  const { timeoutMs, needsApproval } = options;
  if (timeoutMs !== undefined || needsApproval !== undefined)
    checkPolicy({ timeoutMs, needsApproval }, owner);
}

/** A definition that has no key for what is absent. */
export function definitionOf(
  {
    name,
    description,
    parameters,
    output,
  }: Omit<ToolDefinition, "output"> & { output?: ToolDefinition["output"] | undefined },
  { annotations }: ToolOptions,
): ToolDefinition {
  return { name, description, parameters, ...(output && { output }), ...(annotations && { annotations }) };
}
