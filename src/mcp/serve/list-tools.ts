import { cached } from "../../json/cached.js";
import { isObject, type Json, type JsonSchema } from "../../json/json.js";
import type { Policy } from "../../call/policy.js";
import type { ToolDefinition } from "../../call/tool-definition.js";
import { messageOf } from "../../call/tool-error.js";
import type { OwnBox } from "../../toolbox/own-box.js";
import { renameKeys } from "../../dialects/property-names.js";
import { isLegalName, mapNames, substituteName, type NameRule } from "../../dialects/tool-names.js";
import { graphOf, schemaFault } from "../output-schema.js";
import { reportFault } from "../report-fault.js";
import {
  hasListableRoot,
  listedInput,
  withItems,
  withoutBooleanProperties,
  type ListedInput,
} from "./input-schema.js";
import { listedSchema, withObjectType } from "./output/listed-schema.js";
import type { OutputSchemas } from "./output/structured-content.js";
import type { Target } from "./run-request.js";

/** A tool as MCP lists it, under `wireName`. */
export interface ListedTool extends ListedInput {
  readonly definition: ToolDefinition;
  readonly wireName: string;
  readonly output: OutputSchemas | undefined;
}

const MCP_NAMES: NameRule = { character: /[\w.-]/, maxLength: 128 };

/** Cached, so that a fault is reported once, and not on each request. */
const described = /* @__PURE__ */ new WeakMap<ToolDefinition, Omit<ListedTool, "wireName"> | null>();
const lists = /* @__PURE__ */ new WeakMap<readonly ToolDefinition[], ReadonlyMap<string, ListedTool>>();

/** Throws if clients could not compile the schema, because they would then refuse to call the tool. */
function outputSchemas(declared: JsonSchema): OutputSchemas {
  if (/draft-0[34]/.test(String(declared.$schema))) throw new Error("clients support no draft before 6");
  graphOf(declared);
  const listed = withItems(withoutBooleanProperties(listedSchema(declared)));
  graphOf(listed);
  return { declared: withObjectType(declared), listed };
}

function describe(definition: ToolDefinition, policy: Policy): Omit<ListedTool, "wireName"> | null {
  const { name, parameters } = definition;
  const report = (what: string, why: string): void =>
    void reportFault(policy, name, "invalid-definition", what, new Error(`${what}: ${why}`));
  if (!isObject(parameters) || !hasListableRoot(parameters)) {
    report(
      `The tool ${name} is not served`,
      schemaFault(parameters) ?? "its parameters must be of type object",
    );
    return null;
  }
  let output: OutputSchemas | undefined;
  try {
    output = definition.output && outputSchemas(definition.output);
  } catch (error) {
    report(`The tool ${name} is served without its output schema`, messageOf(error));
  }
  return { definition, ...listedInput(parameters), output };
}

function listed(definition: ToolDefinition, wireName: string, policy: Policy): ListedTool | undefined {
  const tool = cached(described, definition, () => describe(definition, policy));
  return tool ? { ...tool, wireName } : undefined;
}

/** The SDK keeps its tools in a plain object, where a name such as `constructor` is always taken. */
const isReserved = (name: string): boolean => name in {};

/** The tools of `box` by wire name, in a form that every client accepts. Any other tool is reported and left out. */
export function listTools(box: OwnBox, policy: Policy): ReadonlyMap<string, ListedTool> {
  const all = box.definitions();
  return cached(lists, all, () => {
    const names = new Set<string>();
    const definitions = all.filter(({ name }) => !names.has(name) && names.add(name));
    const { toWire } = mapNames(names, MCP_NAMES);
    const tools = definitions.flatMap((definition) => {
      const { name } = definition;
      const wireName = isReserved(name) ? substituteName(name, MCP_NAMES, names) : toWire(name);
      return listed(definition, wireName, policy) ?? [];
    });
    return new Map(tools.map((tool) => [tool.wireName, tool]));
  });
}

/** The tool that a client calls `wireName`. Only a substituted or unknown name needs the whole list. */
export function findTool(box: OwnBox, wireName: string, policy: Policy): ListedTool | undefined {
  const isOwnName = isLegalName(wireName, MCP_NAMES) && !isReserved(wireName);
  const definition = isOwnName ? box.resolveTool(wireName)?.definition : undefined;
  return definition ? listed(definition, wireName, policy) : listTools(box, policy).get(wireName);
}

/** The call that a client's arguments for a listed tool ask for. */
export function toolTarget(
  box: OwnBox,
  { definition, wireName, ownNames }: ListedTool,
  args: unknown,
): Target {
  const input = ownNames.size > 0 ? renameKeys(args as Json, ownNames) : args;
  return { box, name: definition.name, calledAs: wireName, input };
}
