import { cached } from "../../json/cached.js";
import { isObject, type JsonSchema } from "../../json/json.js";
import type { Policy } from "../../call/policy.js";
import type { ToolDefinition } from "../../call/tool-definition.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import { mapNames, substituteName, type NameRule } from "../../dialects/tool-names.js";
import { toMcpAnnotations, type McpAnnotations } from "../annotations.js";
import { schemaFault } from "../output-schema.js";
import { reportFault } from "../report-fault.js";

/** A tool as MCP lists it, under `wireName`. */
export interface ListedTool {
  readonly name: string;
  readonly wireName: string;
  readonly title: string | undefined;
  readonly description: string;
  readonly inputSchema: JsonSchema;
  readonly outputSchema: JsonSchema | undefined;
  readonly annotations: McpAnnotations | undefined;
}

const MCP_NAMES: NameRule = { character: /[\w.-]/, maxLength: 128 };

/** Remembered, so that a fault is reported once, and not on each request. */
const described = /* @__PURE__ */ new WeakMap<ToolDefinition, Omit<ListedTool, "wireName"> | null>();

/** Clients refuse the whole list if one root is of another shape than this. */
function hasListableRoot({ type = "object", properties = {}, required = [] }: JsonSchema): boolean {
  return (
    type === "object" &&
    isObject(properties) &&
    Object.values(properties).every((schema) => isObject(schema) || typeof schema === "boolean") &&
    Array.isArray(required) &&
    required.every((name) => typeof name === "string")
  );
}

/** Older clients take only an object as the schema of a root's property. */
function withoutBooleanProperties(schema: JsonSchema): JsonSchema {
  if (!isObject(schema.properties)) return schema;
  const entries = Object.entries(schema.properties);
  const spelled = entries.map(([name, value]) => [
    name,
    value === true ? {} : value === false ? { not: {} } : value,
  ]);
  return { ...schema, properties: Object.fromEntries(spelled) };
}

/** The SDK lists such a schema with `type: "object"`, so results must be checked against that too. */
function withRootType(schema: JsonSchema): JsonSchema {
  const describesObject = ["properties", "patternProperties", "additionalProperties", "required"].some(
    (key) => key in schema,
  );
  return describesObject ? { type: "object", ...schema } : schema;
}

function describe(definition: ToolDefinition, policy: Policy): Omit<ListedTool, "wireName"> | null {
  const { name, description, parameters, output, annotations } = definition;
  const report = (what: string, why: string): void =>
    void reportFault(policy, name, "invalid-definition", what, new Error(`${what}: ${why}`));
  if (!isObject(parameters) || !hasListableRoot(parameters)) {
    report(
      `The tool ${name} is not served`,
      schemaFault(parameters) ?? "its parameters must be of type object",
    );
    return null;
  }
  // A client refuses to call a tool whose output schema it cannot compile.
  const tooOld = /draft-0[34]/.test(String(output?.$schema));
  const fault = output && (tooOld ? "clients take no draft before 6" : schemaFault(output));
  if (fault) report(`The tool ${name} is served without its output schema`, fault);
  return {
    name,
    title: annotations?.title,
    description,
    inputSchema: withoutBooleanProperties(parameters),
    outputSchema: output && !fault ? withoutBooleanProperties(withRootType(output)) : undefined,
    annotations: annotations && toMcpAnnotations(annotations),
  };
}

/** The tools of `box` in a form that every client takes. One that has no such form is reported and left out. */
export function listTools(box: ToolBox, policy: Policy): ListedTool[] {
  const names = new Set<string>();
  const definitions = box.definitions().filter(({ name }) => !names.has(name) && names.add(name));
  const { toWire } = mapNames(names, MCP_NAMES);
  return definitions.flatMap((definition) => {
    const tool = cached(described, definition, () => describe(definition, policy));
    if (!tool) return [];
    // The SDK keeps its tools in a plain object, where a name such as `constructor` is always taken.
    const wireName = tool.name in {} ? substituteName(tool.name, MCP_NAMES, names) : toWire(tool.name);
    return [{ ...tool, wireName }];
  });
}
