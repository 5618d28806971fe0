// What each provider documents about the tools of a request, written apart from the code that has to meet it.
// Each check takes the `tools` of a request and throws on the first thing that the provider would refuse.
import { Ajv2020 } from "ajv/dist/2020.js";
import { toStrictJsonSchema } from "openai/lib/transform";

/** The keywords that the rules read. */
interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  anyOf?: Schema[];
  enum?: unknown[];
  format?: string;
  pattern?: string;
  minItems?: number;
  $ref?: string;
  $defs?: Record<string, Schema>;
}

/** A tool in a request. Each provider has its own name for the schema, which the checks must not trust. */
interface SentTool {
  type?: string | null;
  name?: string;
  strict?: boolean | null;
  parameters?: unknown;
  input_schema?: unknown;
  parametersJsonSchema?: unknown;
}

const metaSchema = new Ajv2020({ strict: false });
const words = (text: string): string[] => text.split(" ");
const FORMATS = words("date-time time date duration email hostname ipv4 ipv6 uuid");
const COMMON = words(
  "type title description properties required additionalProperties items anyOf enum $ref $defs",
);
const OPENAI_STRICT = [
  ...COMMON,
  ...words("const format pattern minLength maxLength minItems maxItems multipleOf"),
  ...words("minimum maximum exclusiveMinimum exclusiveMaximum"),
];
const ANTHROPIC_STRICT = [...COMMON, ...words("const format pattern minItems default")];
const GEMINI = [...COMMON, ...words("format prefixItems minItems maxItems minimum maximum")];

/** Throws `message` unless `condition` holds. */
export function demand(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Error(message);
}

function childrenOf(schema: Schema): Schema[] {
  return [
    ...words("properties patternProperties dependentSchemas $defs").flatMap((k) =>
      Object.values(schema[k] ?? {}),
    ),
    ...words("items prefixItems additionalProperties anyOf oneOf allOf not if then else").flatMap(
      (k) => schema[k],
    ),
  ].filter((child): child is Schema => typeof child === "object");
}

const nodesOf = (schema: Schema): Schema[] => [schema, ...childrenOf(schema).flatMap(nodesOf)];
const hasType = (node: Schema, type: string): boolean => [node.type].flat().includes(type);
const targetOf = (root: Schema, ref: string): Schema | undefined => root.$defs?.[ref.replace("#/$defs/", "")];
const isTyped = (node: Schema): unknown => node.type || node.anyOf || node.$ref;
const depthOf = (node: Schema): number =>
  Math.max(0, ...childrenOf(node).map(depthOf)) + (node.type === "object" ? 1 : 0);

function checkNames(names: (string | undefined)[], pattern: RegExp, most = Infinity): void {
  demand(names.length <= most, `more than ${most} tools`);
  demand(new Set(names).size === names.length, "two tools have one name");
  for (const name of names) demand(name && pattern.test(name), `illegal tool name ${name}`);
}

function checkGeneral(schema: Schema): void {
  demand(!("$schema" in schema), "$schema is present");
  demand(metaSchema.validateSchema(schema), `not draft 2020-12: ${metaSchema.errorsText()}`);
  demand(schema.type === "object" && schema.properties, "the root is no object with properties");
  for (const keyword of words("anyOf oneOf allOf enum not"))
    demand(!(keyword in schema), `${keyword} at the root`);
  for (const node of nodesOf(schema)) {
    demand(!hasType(node, "array") || node.items, "an array lacks items");
    demand(!node.$ref || targetOf(schema, node.$ref), `${node.$ref} leads nowhere`);
  }
}

function checkKeywords(node: Schema, allowed: string[]): void {
  for (const keyword of Object.keys(node)) demand(allowed.includes(keyword), `${keyword} is not supported`);
  demand(!node.$ref || Object.keys(node).length === 1, "$ref has neighbours");
}

function checkOpenAISchema(schema: Schema, strict: SentTool["strict"]): void {
  checkGeneral(schema);
  if (!strict) return;
  const unchanged = JSON.stringify(toStrictJsonSchema(schema as object)) === JSON.stringify(schema);
  demand(unchanged, "the SDK's strict transformer changes the schema");
  const nodes = nodesOf(schema);
  for (const node of nodes) {
    checkKeywords(node, OPENAI_STRICT);
    demand(isTyped(node), "a schema has no type");
    demand(!node.format || FORMATS.includes(node.format), `format ${node.format} is not supported`);
    demand(!/\(\?<?[=!]/.test(node.pattern ?? ""), "a pattern looks around");
  }
  demand(nodes.flatMap((node) => node.enum ?? []).length <= 1000, "more than 1000 enum values");
  demand(
    nodes.flatMap((node) => Object.keys(node.properties ?? {})).length <= 5000,
    "more than 5000 properties",
  );
  demand(depthOf({ ...schema, $defs: {} }) <= 10, "more than 10 levels");
}

export function checkChatTools(tools: { function: SentTool }[]): void {
  checkNames(
    tools.map((tool) => tool.function.name),
    /^[\w-]{1,64}$/,
    128,
  );
  for (const tool of tools) checkOpenAISchema(tool.function.parameters as Schema, tool.function.strict);
}

export function checkResponsesTools(tools: SentTool[]): void {
  const functions = tools.filter(({ type }) => type === "function");
  checkNames(
    functions.map(({ name }) => name),
    /^[\w-]{1,128}$/,
  );
  for (const { parameters, strict } of functions) {
    demand(typeof strict === "boolean", "strict is left out");
    checkOpenAISchema(parameters as Schema, strict);
  }
}

function checkAnthropicStrict(schemas: Schema[]): void {
  const nodes = schemas.flatMap(nodesOf);
  for (const node of nodes) {
    checkKeywords(node, ANTHROPIC_STRICT);
    demand(isTyped(node) && !node.$ref, "a schema has no type, or may be recursive");
    demand(!hasType(node, "object") || node.additionalProperties === false, "an object is open");
    demand(!node.anyOf || !(node.type || node.properties), "anyOf has a type beside it");
    demand(
      !node.format || [...FORMATS, "uri"].includes(node.format),
      `format ${node.format} is not supported`,
    );
    demand(!/\(\?<?[=!]|\\[1-9b]/.test(node.pattern ?? ""), "a pattern is not supported");
    demand((node.minItems ?? 0) <= 1, "minItems is above 1");
  }
  const optional = nodes.flatMap((node) =>
    Object.keys(node.properties ?? {}).filter((n) => !node.required?.includes(n)),
  );
  demand(schemas.length <= 20, "more than 20 strict tools");
  demand(optional.length <= 24, "more than 24 optional parameters");
  demand(nodes.filter((node) => node.anyOf || Array.isArray(node.type)).length <= 16, "more than 16 unions");
}

export function checkAnthropicTools(tools: SentTool[]): void {
  checkNames(
    tools.map(({ name }) => name),
    /^[\w-]{1,128}$/,
  );
  for (const schema of tools.flatMap((tool) => (tool.input_schema ? [tool.input_schema as Schema] : []))) {
    checkGeneral(schema);
    for (const name of nodesOf(schema).flatMap((node) => Object.keys(node.properties ?? {}))) {
      demand(/^[\w.-]{1,64}$/.test(name), `illegal property name ${name}`);
    }
  }
  checkAnthropicStrict(tools.filter(({ strict }) => strict).map((tool) => tool.input_schema as Schema));
}

function checkCycles(node: Schema, root: Schema, open: string[]): void {
  if (node.$ref) {
    demand(!open.includes(node.$ref), "recursion through required properties");
    return checkCycles(targetOf(root, node.$ref) ?? {}, root, [...open, node.$ref]);
  }
  const required = Object.entries(node.properties ?? {}).filter(([name]) => node.required?.includes(name));
  const unavoidable = {
    ...node,
    $defs: {},
    additionalProperties: false,
    properties: Object.fromEntries(required),
  };
  for (const child of childrenOf(unavoidable)) checkCycles(child, root, open);
}

export function checkGeminiTools(tools: { functionDeclarations?: SentTool[] }[]): void {
  const declarations = tools.flatMap((tool) => tool.functionDeclarations ?? []);
  checkNames(
    declarations.map(({ name }) => name),
    /^[A-Za-z_][\w.:-]{0,127}$/,
    512,
  );
  for (const { parameters, parametersJsonSchema } of declarations) {
    const schema = parametersJsonSchema as Schema;
    demand(!parameters, "parameters beside parametersJsonSchema");
    checkGeneral(schema);
    for (const node of nodesOf(schema)) {
      checkKeywords(node, GEMINI);
      for (const name of node.required ?? [])
        demand(node.properties?.[name], `${name} is required but not declared`);
      demand(
        (node.enum ?? []).every((value) => /string|number/.test(typeof value)),
        "an enum of other values",
      );
    }
    for (const name of Object.keys(schema.$defs ?? {})) checkCycles({ $ref: `#/$defs/${name}` }, schema, []);
  }
}

/** `value` as a model must send it for an OpenAI strict `schema`: with null for each property that it leaves out. */
export function inStrictForm(value: unknown, schema: Schema, root = schema): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (schema.$ref) return inStrictForm(value, targetOf(root, schema.$ref) ?? {}, root);
  if (schema.anyOf) {
    const forms = schema.anyOf.map((member) => inStrictForm(value, member, root));
    const fits = (form: unknown, i: number): boolean =>
      new Ajv2020(LENIENT).validate({ ...schema.anyOf?.[i], $defs: root.$defs ?? {} }, form);
    return forms.find(fits) ?? value;
  }
  if (Array.isArray(value)) return value.map((item) => inStrictForm(item, schema.items ?? {}, root));
  const filled = Object.entries(schema.properties ?? {}).map(([name, property]) => [
    name,
    Object.hasOwn(value, name) ? inStrictForm(Reflect.get(value, name), property, root) : null,
  ]);
  return { ...value, ...Object.fromEntries(filled) };
}

/** Options for an ajv that only validates values. */
export const LENIENT = { strict: false, meta: false, validateSchema: false, validateFormats: false };
