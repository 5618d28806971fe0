import type { SchemaObject, Schema } from "../../schema/schema-object.js";
import { mapSubschemas } from "../../schema/subschemas.js";

/** ajv nests the code for each property inside that of the one before, and deep code overflows parsers. */
const MAX_PROPERTIES = 64;
/** Up to here an `enum` of plain values becomes a chain of comparisons. */
const MAX_INLINE_VALUES = 24;

/** A schema in the form that ajv compiles best, and what its validator needs. */
export interface AjvSchema {
  readonly schema: SchemaObject;
  readonly formats: ReadonlySet<string>;
  /** Whether the validator keeps verdicts in `this`, so that each call must give it a fresh array. */
  readonly remembers: boolean;
  /** Whether it names a property that every object inherits, such as `constructor`. */
  readonly namesInherited: boolean;
  /** Whether it has `unevaluatedProperties` or `unevaluatedItems`, which ajv is not given. */
  readonly tracksEvaluated: boolean;
}

/** Rewrites a normalized schema with the keywords of `ajv-keywords.ts`. */
export function ajvSchemaOf(root: SchemaObject, isFormat: (name: string) => boolean): AjvSchema {
  const formats = new Set<string>();
  const defs: Record<string, Schema> = {};
  let namesInherited = false;
  let tracksEvaluated = false;
  let chunks = 0;

  function rewrite(schema: Schema): Schema {
    if (typeof schema === "boolean") return schema;
    const { default: _default, $defs: _defs, enum: values, const: only, format, ...rest } = schema;
    const node: SchemaObject & Record<string, unknown> = { ...mapSubschemas<SchemaObject>(rest, rewrite) };
    const and = (more: SchemaObject & Record<string, unknown>): void =>
      void (node.allOf = [...(node.allOf ?? []), more]);
    for (const list of [values, only === undefined ? undefined : [only]]) {
      if (list === undefined) continue;
      const isShort = list.length > 0 && list.length <= MAX_INLINE_VALUES;
      const keyword =
        isShort && list.every((value) => value === null || typeof value !== "object") ? "enum" : "listed";
      if (keyword in node) and({ [keyword]: list });
      else node[keyword] = list;
    }
    if (format !== undefined && isFormat(format)) formats.add((node.format = format));
    // For an empty array, ajv's `contains` repeats its verdict on the array before.
    if (node.contains !== undefined && node.minContains !== 0) node.minItems ||= 1;
    if (!node.uniqueItems) delete node.uniqueItems;
    if (node.prefixItems?.length === 0) delete node.prefixItems;
    if (Array.isArray(node.type) && node.type.length === 0) and({ not: true });

    const dependents = Object.entries(node.dependentRequired ?? {}).flat(2);
    const names = [node.properties, node.dependentSchemas].flatMap((map) => Object.keys(map ?? {}));
    namesInherited ||= [...names, ...dependents, ...(node.required ?? [])].some(
      (name) => name in Object.prototype,
    );
    tracksEvaluated ||= node.unevaluatedProperties !== undefined || node.unevaluatedItems !== undefined;

    const properties = Object.entries(node.properties ?? {});
    // ajv skips a property of this name.
    const proto = properties.find(([key]) => key === "__proto__");
    if (proto) node.patternProperties = { ...node.patternProperties, "^(?:__proto__)$": proto[1] };
    if (properties.length > MAX_PROPERTIES) {
      for (let from = 0; from < properties.length; from += MAX_PROPERTIES) {
        defs[`p${chunks}`] = {
          properties: Object.fromEntries(properties.slice(from, from + MAX_PROPERTIES)),
        };
        and({ $ref: `#/$defs/p${chunks++}` });
      }
      node.properties = Object.fromEntries(properties.map(([key]) => [key, true]));
    }
    return node;
  }

  const body = rewrite(root) as SchemaObject;
  const shared = Object.entries(root.$defs ?? {});
  for (const [name, schema] of shared) defs[name] = rewrite(schema);
  const wrapped = Object.entries(defs).map(([name, schema], slot) => [
    name,
    name.startsWith("p") ? { quietly: schema } : { remembered: schema, slot },
  ]);
  return {
    formats,
    namesInherited,
    tracksEvaluated,
    schema: { quietly: body, $defs: Object.fromEntries(wrapped) } as SchemaObject,
    remembers: shared.length > 0,
  };
}
