import type { MarkedSchema } from "../../../src/arguments/standard/marks.js";
import { subschemasByPointer } from "../../../src/schema/subschemas.js";
import { quote } from "../../emit/literal.js";
import type { References } from "../../emit/references.js";
import { VALIBOT_CONVERTER, type SchemaNote } from "./reach-schema.js";

/** A place in the arguments whose type comes from a schema. See `SchemaUse`. */
export interface FoundUse extends SchemaNote {
  readonly fills: boolean;
}

/** Takes the notes of `readSchemaTypes` off a schema, in place. A property that its schema fills becomes optional. */
export function takeSchemaUses(parameters: MarkedSchema): Map<string, FoundUse> {
  const uses = new Map<string, FoundUse>();
  const filled = new Set<MarkedSchema | undefined>();
  for (const [pointer, node] of subschemasByPointer(parameters)) {
    if (node.$standard) uses.set(pointer, { ...(node.$standard as SchemaNote), fills: filled.has(node) });
    delete node.$standard;
    for (const name of node.required ?? []) {
      const property = node.properties?.[name];
      if ((property?.$standard as SchemaNote | undefined)?.hasDefault) filled.add(property);
    }
    const required = node.required?.filter((name) => !filled.has(node.properties?.[name])) ?? [];
    if (required.length > 0) node.required = required;
    else delete node.required;
  }
  return uses;
}

/** The argument of `withSchemas`, as data and `Code`. `optional` says that empty arguments leave the parameter out. */
export function usesCode(
  uses: ReadonlyMap<string, FoundUse>,
  optional: boolean,
  references: References,
): object {
  const entries = [...uses].map(([pointer, { value, keys, isConverted, fills, keepsInput }]) => {
    if (isConverted) references.addImport(VALIBOT_CONVERTER, "toStandardJsonSchema");
    const schema = references.getter(value, (root) => {
      const path = root + keys.map((key) => `[${quote(key)}]`).join("");
      return isConverted ? `toStandardJsonSchema$(${path})` : path;
    });
    const flags = Object.entries({ fills, keepsInput, optional: optional && pointer === "" });
    return [pointer, { schema, ...Object.fromEntries(flags.filter(([, isSet]) => isSet)) }] as const;
  });
  return Object.fromEntries(entries);
}
