// Decorators become docs with tags, so that the annotator applies them like the tags of a comment.
import type { ts } from "../../compiler.js";
import { defaultDoc, foreignDoc, type Doc } from "../docs/doc.js";
import { literalValue } from "../docs/literal-value.js";
import { definedMembers, isPrimitive, literalOf } from "../type-facts.js";
import { apiConstraints } from "./api-property.js";
import type { ShownKeyword } from "./shown-keywords.js";
import { findRule, type DtoProperty } from "./dto-property.js";
import { isApproximate, translate } from "./validator-keywords.js";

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
  if (!validatesAsSent(property)) return [...hints, ...boundsNote(property, checker), ...documented];
  const elements = checker.getNonNullableType(checker.getTypeOfSymbol(symbol)).getNumberIndexType();
  const keywords = validators.flatMap((rule) => {
    const { keywords = {}, each = false } = translate(rule, checker) ?? {};
    // `@ArrayUnique` compares objects by identity, so it accepts equal ones.
    if (keywords.uniqueItems && !(elements && definedMembers(elements).every(isPrimitive))) return [];
    const enforced = Object.fromEntries(Object.entries(keywords).filter((entry) => !isApproximate(...entry)));
    return [{ ...foreignDoc(rule.node, `\`@${rule.name}\``, enforced), each, lenient: true }];
  });
  return [...hints, ...keywords, ...documented];
}

/** The keywords that tell the model of a property's validators, but that must not be enforced in their place. */
export function shownKeywords(property: DtoProperty, checker: ts.TypeChecker): ShownKeyword[] {
  return (validatesAsSent(property) ? property.validators : []).flatMap((rule) => {
    const { keywords = {}, each = false } = translate(rule, checker) ?? {};
    const shown = Object.entries(keywords).filter((entry) => isApproximate(...entry));
    return shown.map(([keyword, value]) => ({ keyword, value, each }));
  });
}

/** The bounds on a transformed number, in words. Most such transforms only parse a query string, but one may scale it. */
function boundsNote(property: DtoProperty, checker: ts.TypeChecker): Doc[] {
  const [first] = property.validators;
  const bounds = property.validators
    .flatMap((rule) => Object.entries(translate(rule, checker)?.keywords ?? {}))
    .filter(([keyword]) => keyword === "minimum" || keyword === "maximum");
  if (!first || bounds.length === 0 || findRule(property, "ValidateIf")) return [];
  const note = `After conversion: ${bounds.map((bound) => bound.join(" ")).join(", ")}.`;
  return [{ node: first.node, description: "", tags: [], note }];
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

function isTransformed(property: DtoProperty): boolean {
  return findRule(property, "Transform") !== undefined;
}
