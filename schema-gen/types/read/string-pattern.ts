import { ts } from "../../compiler.js";
import { CONSTRAINTS } from "../docs/tag-names.js";
import type { TypeSyntax } from "../origins/origin.js";
import type { Tracer } from "../origins/tracer.js";
import { isPrimitive, membersOf, partsOf } from "../type-facts.js";

const ANY_TEXT = String.raw`[\s\S]*`;
const WHOLE = "-?(?:0|[1-9][0-9]*)";
const DECIMAL = String.raw`[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?`;

// The Unicode properties CWU and CWL match the characters that change when put in upper or lower case.
const CASES: Readonly<Record<string, string>> = {
  Uppercase: String.raw`\P{CWU}*`,
  Lowercase: String.raw`\P{CWL}*`,
  Capitalize: String.raw`(?:\P{CWU}${ANY_TEXT})?`,
  Uncapitalize: String.raw`(?:\P{CWL}${ANY_TEXT})?`,
};

/** The pattern for a template literal type, or for `Uppercase<string>` and the like, if there is an exact one. */
export function patternOf(tracer: Tracer, type: ts.Type, origin: TypeSyntax): string | undefined {
  if (!(type.flags & ts.TypeFlags.TemplateLiteral)) return anchored(placeholder(type, []));
  const { texts, types } = type as ts.TemplateLiteralType;
  const tags = placeholderTags(tracer, origin);
  if (tags.flat().length > 0 && tags.length !== types.length) return undefined;
  const placeholders = types.map((each, index) => placeholder(each, tags[index] ?? []));
  if (placeholders.includes(undefined)) return undefined;
  // The compiler ends a placeholder at the first delimiter. The pattern does the same, which also avoids backtracking.
  const upTo = (pattern = "", next = "", isLast: boolean) =>
    pattern === ANY_TEXT && next.length === 1 && !isLast ? `[^${escaped(next)}]*` : pattern;
  const bounded = placeholders.map((pattern, index) =>
    upTo(pattern, texts[index + 1], index === placeholders.length - 1),
  );
  return anchored(texts.map((text, index) => escaped(text) + (bounded[index] ?? "")).join(""));
}

/** The pattern for the keys of `Record<number, T>`: numbers as JavaScript writes them, so that a look-up finds them. */
export function numberKeyPattern(origins: TypeSyntax[]): string | undefined {
  const tags = constraintsOf(origins);
  if (tags.some((tag) => tag !== "integer")) return undefined;
  return anchored(tags.length > 0 ? WHOLE : String.raw`${WHOLE}(?:\.[0-9]*[1-9])?`);
}

/** The names of the constraint tags on `origins`. */
export function constraintsOf(origins: TypeSyntax[]): string[] {
  const tags = origins.flatMap(({ docs }) => docs).flatMap((doc) => doc.tags);
  return tags.map(({ name }) => name).filter((name) => CONSTRAINTS.has(name));
}

function placeholder(branded: ts.Type, tags: string[]): string | undefined {
  const [type = branded] = partsOf(branded).filter(isPrimitive);
  if (type.flags & ts.TypeFlags.Number && tags.every((tag) => tag === "integer")) {
    return tags.length > 0 ? WHOLE : DECIMAL;
  }
  if (tags.length > 0) return undefined;
  if (type.flags & ts.TypeFlags.BigInt) return WHOLE;
  if (type.flags & (ts.TypeFlags.String | ts.TypeFlags.Any)) return ANY_TEXT;
  if (!(type.flags & ts.TypeFlags.StringMapping)) return undefined;
  return (type as ts.StringMappingType).type.flags & ts.TypeFlags.String
    ? CASES[type.symbol.name]
    : undefined;
}

/** The constraint tags on each placeholder. Unions of literals are skipped, as the checker has expanded them. */
function placeholderTags(tracer: Tracer, { leaves }: TypeSyntax): string[][] {
  const isLiteral = ({ type }: TypeSyntax) =>
    type && membersOf(type).every(({ flags }) => flags & ts.TypeFlags.Unit);
  return leaves
    .flatMap(({ node, scope }) =>
      ts.isTemplateLiteralTypeNode(node)
        ? node.templateSpans.map(({ type }) => tracer.trace(type, scope))
        : [],
    )
    .filter((origins) => !origins.every(isLiteral))
    .map(constraintsOf);
}

/** A pattern that matches just this text. */
export function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

function anchored(pattern: string | undefined): string | undefined {
  return pattern === undefined ? undefined : `^${pattern}$`;
}
