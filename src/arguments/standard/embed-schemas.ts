import { atPointer } from "../../json/json-pointer.js";
import { copyJson, isObject } from "../../json/json.js";
import { modernize } from "../../schema/modernize.js";
import { RefResolver } from "../../schema/ref-resolver.js";
import { allSubschemas, mapSubschemas } from "../../schema/subschemas.js";
import type { GeneratedInput } from "../generated-format.js";
import { jsonSchemaOf } from "./json-schema-of.js";
import { takeMarks, type MarkedSchema } from "./marks.js";
import type { SchemaUse } from "./schema-use.js";

type Definitions = Record<string, MarkedSchema>;

/** The keywords of a generated node that say what its type is, which the library says better. */
const STRUCTURE =
  /^(?:\$.*|type|enum|const|anyOf|not|properties|required|additionalProperties|patternProperties|propertyNames|items|prefixItems)$/;

/** A generated input in which each use has the JSON Schema of its library. Where there is none, its type stays. */
export function embedSchemas(
  generated: GeneratedInput,
  uses: Readonly<Record<string, SchemaUse>>,
): Omit<GeneratedInput, "validate"> {
  const { conversions = {}, unchecked = {} } = generated;
  const { $defs: definitions = {}, ...root }: MarkedSchema = copyJson(generated.parameters);
  const nodeAt = (pointer: string) =>
    atPointer(pointer.startsWith("/$defs/") ? { $defs: definitions } : root, pointer) as MarkedSchema;
  for (const [pointer, kind] of Object.entries(conversions)) nodeAt(pointer).$convert = kind;
  for (const [pointer, keywords] of Object.entries(unchecked)) nodeAt(pointer).$unchecked = keywords;

  for (const [pointer, use] of Object.entries(uses)) {
    const own = libraryFormOf(use);
    if (!own) continue;
    const node = nodeAt(pointer);
    const embedded = withSharedDefinitions(own, definitions);
    if (!use.fills) delete embedded.default;
    if (use.optional) delete embedded.required;
    if (pointer === "" && node.type === "object") embedded.type = "object";
    addDocs(embedded, node);
    for (const keyword of Object.keys(node)) delete node[keyword];
    Object.assign(node, embedded);
  }
  return takeMarks({ ...root, ...usedDefinitions(root, definitions) });
}

function libraryFormOf(use: SchemaUse): MarkedSchema | undefined {
  const schema = use.schema();
  try {
    return schema instanceof Promise ? undefined : jsonSchemaOf(schema);
  } catch {
    return undefined;
  }
}

/** A copy of `schema` in draft 2020-12, whose references lead to entries that are added to `definitions`. */
function withSharedDefinitions(schema: MarkedSchema, definitions: Definitions): MarkedSchema {
  const resolver = new RefResolver(schema);
  const references = new Map<unknown, string>();

  function copy(source: MarkedSchema): MarkedSchema {
    const { $defs: _own, definitions: _legacy, $id: _id, ...node }: MarkedSchema = modernize(source, false);
    return {
      ...mapSubschemas(node, copy),
      ...(node.$ref !== undefined && { $ref: refer(node.$ref, source) }),
    };
  }

  function refer(ref: string, from: MarkedSchema): string {
    const target = resolver.resolve(ref, from) as MarkedSchema;
    let reference = references.get(target);
    if (reference !== undefined) return reference;
    const wish = /\w+$/.exec(ref)?.[0] ?? "Schema";
    let name = wish;
    for (let suffix = 2; name in definitions; suffix++) name = `${wish}${suffix}`;
    references.set(target, (reference = `#/$defs/${name}`));
    definitions[name] = {};
    definitions[name] = copy(target);
    return reference;
  }

  // Providers want the root spelled out.
  const { $ref, ...rest } = schema;
  return $ref === undefined
    ? copy(schema)
    : { ...copy(resolver.resolve($ref) as MarkedSchema), ...copy(rest) };
}

/** Adds what doc comments say to a library's schema, and removes the properties that they hide. */
function addDocs(node: MarkedSchema, generated: MarkedSchema): void {
  // Only the type says what a custom check takes.
  if (!Object.keys(node).some((keyword) => /^(?:type|enum|const|\$ref|\w+Of)$/.test(keyword)))
    return void Object.assign(node, { ...generated, ...node });
  for (const [keyword, value] of Object.entries(generated)) {
    if (STRUCTURE.test(keyword) || generated.$convert) continue;
    if (keyword === "description")
      node.description = [...new Set([value, node.description ?? value])].join(" ");
    else if (keyword === "default") node.default = value;
    else node[keyword] ??= value;
  }
  // The default of a parameter is ours to fill in.
  if ("default" in generated) node.$unchecked = node.$unchecked?.filter((each) => each !== "default") ?? [];
  if (isObject(node.items) && isObject(generated.items)) addDocs(node.items, generated.items);
  const { properties = {} } = node;
  for (const [name, property] of Object.entries(generated.properties ? properties : {})) {
    const typed = Object.hasOwn(generated.properties ?? {}, name) ? generated.properties?.[name] : undefined;
    if (typed) addDocs(property, typed);
    else if (generated.additionalProperties === false) delete properties[name];
  }
}

/** The `$defs` that `root` still leads to. Those of a replaced type are no longer needed. */
function usedDefinitions(root: MarkedSchema, all: Definitions): MarkedSchema {
  const used: Definitions = {};
  const pending = [root];
  for (const schema of pending) {
    for (const { $ref = "" } of allSubschemas(schema)) {
      const name = decodeURIComponent($ref.slice("#/$defs/".length));
      if (all[name] && !used[name]) pending.push((used[name] = all[name]));
    }
  }
  return pending.length > 1 ? { $defs: used } : {};
}
