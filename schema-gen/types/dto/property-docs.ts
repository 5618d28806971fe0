// Decorators become docs with tags, so that the annotator applies them like the tags of a comment.
import type { ts } from "../../compiler.js";
import { defaultDoc, foreignDoc, type Doc } from "../docs/doc.js";
import { literalValue } from "../docs/literal-value.js";
import { definedMembers, isPrimitive, literalOf } from "../type-facts.js";
import { apiConstraints } from "./api-property.js";
import { findRule, type DtoProperty } from "./dto-property.js";
import { translate } from "./validator-keywords.js";

/** What to tell a model about common validators that accept more than the nearest `format`. */
const HINTS: Readonly<Record<string, string>> = {
  IsDateString: "An ISO 8601 date or date-time.",
  IsISO8601: "An ISO 8601 date or date-time.",
  IsUrl: "A URL.",
};

/** Whether the validators always run, and on the value as it was sent. Only then can they be keywords. */
export function validatesAsSent(property: DtoProperty): boolean {
  return !isTransformed(property) && !findRule(property, "ValidateIf");
}

/** The keywords that stand for a property's validators, and for the constraints in its `@ApiProperty`. */
export function constraintDocs(property: DtoProperty, checker: ts.TypeChecker): Doc[] {
  const { symbol, validators } = property;
  const hints = validators.flatMap(({ name, node }) =>
    Object.hasOwn(HINTS, name) ? { node, description: "", tags: [], hint: HINTS[name] } : [],
  );
  const documented = apiConstraints(property, validatesAsSent(property), checker).docs;
  if (!validatesAsSent(property)) return [...hints, ...documented];
  const elements = checker.getNonNullableType(checker.getTypeOfSymbol(symbol)).getNumberIndexType();
  const keywords = validators.flatMap((rule) => {
    const { keywords = {}, each = false } = translate(rule, checker) ?? {};
    // `@ArrayUnique` compares objects by identity, so it accepts equal ones.
    if (keywords.uniqueItems && !(elements && definedMembers(elements).every(isPrimitive))) return [];
    return [{ ...foreignDoc(rule.node, `\`@${rule.name}\``, keywords), each, lenient: true }];
  });
  return [...hints, ...keywords, ...documented];
}

/** The default that a property's initialiser gives it. */
export function initializerDocs(property: DtoProperty, checker: ts.TypeChecker): Doc[] {
  const { initializer, isPartial } = property;
  if (!initializer || isPartial || isDiscriminant(property, checker)) return [];
  const value = literalValue(initializer, checker);
  if (!isTransformed(property)) return [{ ...defaultDoc(initializer, value), lenient: true }];
  // A `default` would be filled in and then transformed, which an initialiser is not. The constructor supplies it.
  const note = value === undefined ? {} : { note: `Default: ${JSON.stringify(value)}` };
  return [{ ...defaultDoc(initializer, undefined), lenient: true, ...note }];
}

/** Whether a property has one possible value, which tells the members of a union apart and so must be sent. */
export function isDiscriminant({ symbol }: DtoProperty, checker: ts.TypeChecker): boolean {
  const type = checker.getTypeOfSymbol(symbol);
  return typeof literalOf(type) === "string";
}

function isTransformed({ transforms }: DtoProperty): boolean {
  return transforms.some(({ kind }) => kind !== "unchanged");
}
