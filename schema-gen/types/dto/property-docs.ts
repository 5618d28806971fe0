// Decorators become docs with tags, so that the annotator applies them like the tags of a comment.
import type { Json } from "../../../src/json/json.js";
import type { ts } from "../../compiler.js";
import { decoratorsOf, type Decorator } from "../decorators.js";
import { paragraphs } from "../docs/description.js";
import { defaultDoc, docsOf, foreignDoc, type Doc } from "../docs/doc.js";
import { literalValue } from "../docs/literal-value.js";
import { CONSTRAINTS } from "../docs/tag-names.js";
import { definedMembers, isPrimitive, literalOf } from "../type-facts.js";
import { optionsOf, valueOf, valuesOf } from "./decorator-arguments.js";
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
  const documented = apiProperties(symbol, checker).flatMap((each) =>
    apiConstraintDocs(each, property, checker),
  );
  if (!validatesAsSent(property)) return [...hints, ...documented];
  const elements = checker.getNonNullableType(checker.getTypeOfSymbol(symbol)).getNumberIndexType();
  const keywords = validators.flatMap((rule) => {
    const { keywords = {}, each = false } = translate(rule, checker) ?? {};
    // `@ArrayUnique` compares objects by identity, so it accepts equal ones.
    if (keywords.uniqueItems && !(elements && definedMembers(elements).every(isPrimitive))) return [];
    return [{ ...decoratorDoc(rule, keywords), each, lenient: true }];
  });
  return [...hints, ...keywords, ...documented];
}

/** The constraints in one `@ApiProperty`. One that cannot be a keyword gets a warning, unless a validator covers it. */
function apiConstraintDocs(decorator: Decorator, property: DtoProperty, checker: ts.TypeChecker): Doc[] {
  const validated = property.validators.map((rule) => translate(rule, checker));
  const options = optionsOf(decorator.args[0], checker) ?? new Map<string, ts.Expression>();
  return [...options].flatMap(([key, node]): Doc[] => {
    if (key !== "enum" && !CONSTRAINTS.has(key)) return [];
    const value = key === "enum" ? valuesOf(node, checker) : valueOf(node, checker);
    // A validator such as `@IsDateString()` accepts more than the "date-time" that is usually written beside it.
    const isCovered =
      validated.some((each) => each && key in each.keywords) ||
      (/^(?:format|enum)$/.test(key) && validated.some((each) => !each?.isExact));
    if (key === "format" && isCovered) return [];
    if (value !== undefined && validatesAsSent(property)) {
      const each = key === "enum" || key === "format";
      return [{ ...decoratorDoc(decorator, { [key]: value }), each, lenient: true }];
    }
    const unenforced = value === undefined ? "is not a constant" : "is beside `@Transform` or `@ValidateIf`";
    return isCovered ? [] : [foreignDoc(node, `\`${key}\` in \`@${decorator.name}\``, { unenforced })];
  });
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

/** The description, example and deprecation in a property's `@ApiProperty`. */
export function apiPropertyDocs(symbol: ts.Symbol, checker: ts.TypeChecker): Doc[] {
  return apiProperties(symbol, checker).map((decorator) => {
    const option = (key: string): Json | undefined =>
      valueOf(optionsOf(decorator.args[0], checker)?.get(key), checker);
    const comment = (symbol.declarations ?? []).flatMap(docsOf)[0]?.description;
    const text = option("description");
    const doc = decoratorDoc(decorator, {
      example: option("example"),
      deprecated: option("deprecated") || undefined,
    });
    return { ...doc, description: text ? paragraphs([...new Set([comment, text])]) : "", lenient: true };
  });
}

function decoratorDoc({ node, name }: Decorator, values: Record<string, Json | undefined>): Doc {
  return foreignDoc(node, `\`@${name}\``, values);
}

function apiProperties({ declarations = [] }: ts.Symbol, checker: ts.TypeChecker): Decorator[] {
  return declarations
    .flatMap((declaration) => decoratorsOf(declaration, checker))
    .filter(({ name, library }) => library === "@nestjs/swagger" && /^ApiProperty(?:Optional)?$/.test(name));
}

function isTransformed({ transforms }: DtoProperty): boolean {
  return transforms.some(({ kind }) => kind !== "unchanged");
}
