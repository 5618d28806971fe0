import { isObject } from "../json/json.js";
import { checkOptionKeys, unknownOption } from "../json/option-keys.js";
import { checkPolicy } from "../call/check-policy.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolOptions } from "../call/tool-settings.js";
import { ownerName } from "./own-box.js";

const TYPES = {
  name: "string",
  description: "string",
  annotations: "object",
  meta: "object",
  icons: "object",
  exampleRequests: "object",
  toText: "function",
  keepJson: "boolean",
  display: "object",
};

/** What a hand-written tool has beside its options, with what `defineTool` adds. */
const TOOL_MEMBERS = ["parameters", "output", "execute", "definition", "call"];
const ANNOTATIONS = ["title", "readOnly", "destructive", "idempotent", "openWorld"];

/** Throws on an unknown setting, or one of the wrong type, which JavaScript callers can pass. */
export function checkToolOptions(
  options: ToolOptions,
  owner: string,
  moreKeys: readonly string[] = [],
): void {
  if (!isObject(options as unknown)) throw new TypeError(`${owner}: the options must be an object.`);
  const known = [...Object.keys(TYPES), "timeoutMs", "needsApproval", ...moreKeys];
  if ("execute" in options) known.push(...TOOL_MEMBERS);
  if (ownerName(options, "") === "") checkOptionKeys(options, known, owner);
  else checkInstanceKeys(options, known, owner);
  checkOptionKeys(options.annotations ?? {}, ANNOTATIONS, `${owner}: \`annotations\``);
  for (const [key, type] of Object.entries(TYPES)) {
    const value = options[key as keyof typeof TYPES];
    if (value !== undefined && typeof value !== type)
      throw new TypeError(`${owner}: \`${key}\` must be of type ${type}.`);
  }
  const { timeoutMs, needsApproval } = options;
  if (timeoutMs !== undefined || needsApproval !== undefined)
    checkPolicy({ timeoutMs, needsApproval }, owner);
}

/** An instance has members of its own, so only one that is plainly meant as `needsApproval` is refused. */
function checkInstanceKeys(tool: object, known: readonly string[], owner: string): void {
  if ("needsApproval" in tool) return;
  const keys = [...Object.keys(tool), ...Object.getOwnPropertyNames(Object.getPrototypeOf(tool))];
  const misspelt = keys.find((key) => /^(?:need|require)s?_?ap+rov[ae]l?s?$/i.test(key));
  if (misspelt) throw unknownOption(misspelt, known, owner);
}

/** A definition that has no key for what is absent. Its `parameters` are a copy, by which the tool can be known. */
export function definitionOf(
  {
    name,
    description,
    parameters,
    output,
  }: Omit<ToolDefinition, "output"> & { output?: ToolDefinition["output"] | undefined },
  { annotations, meta, icons, exampleRequests }: ToolOptions,
): ToolDefinition {
  return {
    name,
    description,
    parameters: Object.defineProperties({}, Object.getOwnPropertyDescriptors(parameters)),
    ...(output && { output }),
    ...(annotations && { annotations }),
    ...(meta && { meta }),
    ...(icons && { icons }),
    ...(exampleRequests && { exampleRequests }),
  };
}
