// typia writes a constraint as an intersection: `number & tags.Minimum<1>`. Each tag is an object type with one
// optional property, whose type holds the tag's `kind`, `value` and JSON `schema` as literal types.
import type { Json } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import { foreignDoc, type Doc } from "../docs/doc.js";
import { ANNOTATIONS, CONSTRAINTS } from "../docs/tag-names.js";
import { definedMembers, literalOf, partsOf } from "../type-facts.js";

/** The property that marks a type as one of typia's tags. */
export const TYPIA_TAG = "typia.tag";

type Keywords = Record<string, Json | undefined>;

/** The annotator warns of a tag with this name. */
const UNSUPPORTED: Keywords = { unsupported: true };

/** The constraints and annotations of the typia tags in an intersection. `node` is where a warning points. */
export function typiaDocs(checker: ts.TypeChecker, type: ts.Type, node: ts.Node): Doc[] {
  const isBigInt = partsOf(type).some(({ flags }) => flags & ts.TypeFlags.BigIntLike);
  return tagsOf(checker, type)
    .filter(({ kind, value }) => kind !== "default" && !(isBigInt && value === "int64"))
    .map((tag) => foreignDoc(node, `typia's \`${tag.kind}\` tag`, keywordsOf(tag)));
}

/** The `Default` tag of a parameter or property. It is written on a union's members, but is about the whole. */
export function typiaDefault(checker: ts.TypeChecker, type: ts.Type, node: ts.Node): Doc[] {
  const tag = definedMembers(type)
    .flatMap((member) => tagsOf(checker, member))
    .find(({ kind }) => kind === "default");
  return tag ? [foreignDoc(node, "typia's `default` tag", { default: tag.schema.default ?? tag.value })] : [];
}

interface TypiaTag {
  readonly kind: string;
  readonly value: Json | undefined;
  /** The keywords that toolcrib knows and whose values are literals. */
  readonly schema: Keywords;
  readonly hasValidator: boolean;
}

function tagsOf(checker: ts.TypeChecker, type: ts.Type): TypiaTag[] {
  const memberOf = (owner: ts.Type | undefined, name: string): ts.Type | undefined => {
    const property = owner?.getProperty(name);
    return property && definedMembers(checker.getTypeOfSymbol(property))[0];
  };
  const literalAt = (owner: ts.Type | undefined, name: string) => {
    const member = memberOf(owner, name);
    return member && literalOf(member);
  };
  return (type.isIntersection() ? type.types : []).flatMap((part) => {
    const tag = memberOf(part, TYPIA_TAG);
    if (!tag) return [];
    const schema = memberOf(tag, "schema");
    const entries = [...CONSTRAINTS.keys(), ...ANNOTATIONS].map(
      (name) => [name, literalAt(schema, name)] as const,
    );
    return {
      kind: String(literalAt(tag, "kind")),
      value: literalAt(tag, "value"),
      schema: Object.fromEntries(entries.filter(([, value]) => value !== undefined)),
      hasValidator: memberOf(tag, "validate") !== undefined,
    };
  });
}

function keywordsOf({ kind, value, schema, hasValidator }: TypiaTag): Keywords {
  if (kind === "type") return numberType(String(value));
  if (CONSTRAINTS.has(kind) && value !== undefined) return { [kind]: value };
  return hasValidator && !Object.keys(schema).some((name) => CONSTRAINTS.has(name)) ? UNSUPPORTED : schema;
}

function numberType(name: string): Keywords {
  const [, unsigned, bits] = /^(u?)int(8|16|32|64)$/.exec(name) ?? [];
  if (!bits) return name === "float" || name === "double" ? {} : UNSUPPORTED;
  const size = 2 ** (Number(bits) - (unsigned ? 0 : 1));
  // The bounds of 64 bits are beyond the integers that JSON numbers hold exactly.
  if (bits === "64") return { integer: true, minimum: unsigned ? 0 : undefined };
  return { integer: true, minimum: unsigned ? 0 : -size, maximum: size - 1 };
}
