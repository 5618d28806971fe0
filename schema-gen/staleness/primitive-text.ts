import { ts } from "../compiler.js";
import { quote } from "../emit/literal.js";
import { literalOf, partsOf } from "../types/type-facts.js";

const { TypeFlags: Flags } = ts;

const KEYWORDS: readonly (readonly [ts.TypeFlags, string])[] = [
  [Flags.StringLike, "string"],
  [Flags.NumberLike, "number"],
  [Flags.BigIntLike, "bigint"],
  [Flags.BooleanLike, "boolean"],
  [Flags.ESSymbolLike, "symbol"],
  [Flags.Null, "null"],
  [Flags.VoidLike, "undefined"],
  [Flags.Any | Flags.Unknown, "unknown"],
  [Flags.Never, "never"],
  // A type parameter, which the compiler may fill in.
  [Flags.Instantiable, "any"],
];

/** The text of a type that is neither a union nor an object. An enum member is its value, and a brand is left out. */
export function primitiveText(type: ts.Type): string | undefined {
  const literal = literalOf(type);
  if (literal !== undefined) return typeof literal === "string" ? quote(literal) : String(literal);
  if (type.flags & Flags.BigIntLiteral) {
    const { negative, base10Value } = (type as ts.BigIntLiteralType).value;
    return `${negative ? "-" : ""}${base10Value}n`;
  }
  if (type.flags & (Flags.TemplateLiteral | Flags.StringMapping)) return patternText(type) ?? "any";
  if (type.flags & Flags.Enum) return "any";
  const parts = partsOf(type);
  return KEYWORDS.find(([flags]) => parts.some((part) => part.flags & flags))?.[1];
}

/** The text of `${number}px` or `Uppercase<string>`. There is none if a part of it has a brand. */
function patternText(type: ts.Type): string | undefined {
  if (type.flags & (Flags.String | Flags.Number | Flags.BigInt)) return primitiveText(type);
  if (type.flags & Flags.StringMapping) {
    const inner = patternText((type as ts.StringMappingType).type);
    return inner && `${type.symbol.name}<${inner}>`;
  }
  if (!(type.flags & Flags.TemplateLiteral)) return undefined;
  const { texts, types } = type as ts.TemplateLiteralType;
  const placeholders = types.map(patternText);
  if (placeholders.includes(undefined)) return undefined;
  const escaped = texts.map((text) => quote(text).slice(1, -1).replace(/[`$]/g, "\\$&"));
  return `\`${escaped.map((text, index) => (index > 0 ? `\${${placeholders[index - 1]}}${text}` : text)).join("")}\``;
}
