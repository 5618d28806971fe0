import { ts } from "../../compiler.js";
import { digitsOf } from "../docs/literal-value.js";
import type { TypeSyntax } from "../origins/origin.js";
import {
  LiteralType,
  NullType,
  NumberType,
  StringType,
  UnionType,
  withKeywords,
  type SchemaNode,
} from "../schema/model.js";
import { isPrimitive, literalOf, partsOf } from "../type-facts.js";
import { isImpossiblePrimitive } from "./brand.js";
import type { Place, ReadContext } from "./read-context.js";
import { unsendable } from "./refusals.js";
import { patternOf } from "./string-pattern.js";

/** Reads a primitive type. A brand is ignored, since it does not exist at run time. */
export function readPrimitive(
  context: ReadContext,
  branded: ts.Type,
  origin: TypeSyntax,
  place: Place,
): SchemaNode {
  const [type = branded, ...others] = partsOf(branded).filter(isPrimitive);
  const text = () => `\`${context.checker.typeToString(branded)}\``;
  if (!context.output && isImpossiblePrimitive(context.checker, branded)) {
    const cause = `is ${text()}, both a primitive and an object, which no value is`;
    const remedy = "Use one of its parts. If the object is a brand, start its property's name with `__`.";
    return context.refuse(place, cause, remedy, "unsendable");
  }
  const literal = literalOf(type);
  if (typeof literal === "number" && !Number.isFinite(literal)) {
    return context.refuse(
      place,
      `may be ${literal}, which JSON cannot hold`,
      "Use `null` or a string for it.",
    );
  }
  if (literal !== undefined) return new LiteralType(literal);
  if (type.flags & ts.TypeFlags.Null) return new NullType();
  if (type.flags & ts.TypeFlags.ESSymbolLike) return context.refuse(place, ...unsendable("a symbol"));
  if (type.flags & ts.TypeFlags.BigIntLike) return readBigInt(type, context.output);
  if (type.flags & ts.TypeFlags.Enum && !context.output) {
    const cause = `is ${text()}, an enum value that is only known at run time`;
    return context.refuse(place, cause, "Give each member of the enum a constant value.");
  }
  if (type.flags & ts.TypeFlags.NumberLike) return new NumberType();
  if (type.flags & ts.TypeFlags.String || context.output) return new StringType();
  const pattern = others.length === 0 ? patternOf(context.tracer, type, origin) : undefined;
  if (pattern !== undefined) return withKeywords(new StringType(), { pattern });
  const cause = `is ${text()}, which cannot be turned into an exact pattern`;
  return context.refuse(place, cause, "Use `string` with a `@pattern` tag.");
}

function readBigInt(type: ts.Type, output: boolean): SchemaNode {
  const digits = type.flags & ts.TypeFlags.BigIntLiteral ? digitsOf(type) : undefined;
  const text = digits ? new LiteralType(digits) : withKeywords(new StringType(), { pattern: "^-?[0-9]+$" });
  if (output) return text;
  const forms = [text];
  if (digits === undefined) {
    const { MIN_SAFE_INTEGER: minimum, MAX_SAFE_INTEGER: maximum } = Number;
    forms.push(withKeywords(new NumberType(), { type: "integer", minimum, maximum }));
  } else if (Number.isSafeInteger(Number(digits))) {
    forms.push(new LiteralType(Number(digits)));
  }
  return new UnionType(forms.map((form) => withKeywords(form, { $convert: "bigint" }))).normalize();
}
