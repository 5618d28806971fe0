// typia writes a constraint as an intersection: `number & tags.Minimum<1>`. Each tag is an object type with one
// optional property, whose type holds the tag's `kind`, `value` and JSON `schema` as literal types.
import type { Json } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import { foreignDoc, type Doc } from "../docs/doc.js";
import { ANNOTATIONS, CONSTRAINTS } from "../docs/tag-names.js";
import { literalOf, partsOf } from "../type-facts.js";
import type { Place } from "./read-context.js";

/** The property that marks a type as one of typia's tags. */
export const TYPIA_TAG = "typia.tag";

const NUMBER_TYPES: Readonly<Record<string, Record<string, Json>>> = {
  int8: { integer: true, minimum: -128, maximum: 127 },
  uint8: { integer: true, minimum: 0, maximum: 255 },
  int16: { integer: true, minimum: -32768, maximum: 32767 },
  uint16: { integer: true, minimum: 0, maximum: 65535 },
  int32: { integer: true, minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
  uint32: { integer: true, minimum: 0, maximum: 2 ** 32 - 1 },
  int64: { integer: true },
  uint64: { integer: true, minimum: 0 },
  float: {},
  double: {},
};

/** The docs that the typia tags in an intersection amount to. */
export function typiaDocs(checker: ts.TypeChecker, type: ts.Type, place: Place): Doc[] {
  const memberOf = (owner: ts.Type | undefined, name: string) => {
    const property = owner?.getProperty(name);
    return property && checker.getNonNullableType(checker.getTypeOfSymbol(property));
  };
  return partsOf(type).flatMap((part) => {
    const tag = memberOf(part, TYPIA_TAG);
    if (!tag) return [];
    const [kind, value] = ["kind", "value"].map((name) => constantOf(memberOf(tag, name)));
    const schema = memberOf(tag, "schema");
    const written = (schema?.getProperties() ?? [])
      .filter(({ name }) => CONSTRAINTS.has(name) || ANNOTATIONS.has(name))
      .map(({ name }) => [name, constantOf(memberOf(schema, name))] as const);
    const isChecked = !((memberOf(tag, "validate")?.flags ?? ts.TypeFlags.Never) & ts.TypeFlags.Never);
    let keywords: Record<string, Json | undefined> | undefined = Object.fromEntries(written);
    if (kind === "type") keywords = NUMBER_TYPES[String(value)];
    else if (CONSTRAINTS.has(String(kind)))
      keywords = value === undefined ? undefined : { [String(kind)]: value };
    else if (isChecked && !written.some(([name]) => CONSTRAINTS.has(name))) keywords = undefined;
    return [
      foreignDoc(
        place.declaration ?? place.root,
        `typia's \`${kind}\` tag`,
        keywords ?? { unsupported: true },
      ),
    ];
  });
}

function constantOf(type: ts.Type | undefined): Json | undefined {
  return type && literalOf(type);
}
