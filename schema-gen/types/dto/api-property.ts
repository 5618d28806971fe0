// Reads `@ApiProperty` of @nestjs/swagger. No library enforces its options, so they become keywords or errors.
import type { Json } from "../../../src/json/json.js";
import { formats } from "../../../src/schema/formats.js";
import { ts } from "../../compiler.js";
import { paragraphs } from "../docs/description.js";
import { docsOf, foreignDoc, type Doc } from "../docs/doc.js";
import { CONSTRAINTS } from "../docs/tag-names.js";
import { membersOf } from "../type-facts.js";
import { constantOf, optionsOf, valueOf, valuesOf } from "./decorator-arguments.js";
import type { DtoProperty } from "./dto-property.js";
import { swaggerDecoratorsOf, type Expanded } from "./rules.js";
import { isApproximate, translate } from "./validator-keywords.js";

type Keywords = Record<string, Json | undefined>;

/** A constraint of `@ApiProperty` that cannot become a keyword. */
export interface UnenforcedConstraint {
  readonly decorator: Expanded;
  readonly cause: string;
}

/** Validators that accept more than the `format` that is usually written beside them. */
const CHECKS_FORMAT = /^Is(?:DateString|ISO8601|RFC3339|MilitaryTime|Url|Email|FQDN|IP|Base64)$/;
const MENTIONS_CONSTRAINT = new RegExp(`\\b(?:${[...CONSTRAINTS.keys(), "enum"].join("|")})\\b`);

/** The description, example and deprecation in a property's `@ApiProperty`. */
export function apiPropertyDocs(symbol: ts.Symbol, checker: ts.TypeChecker): Doc[] {
  return apiProperties(symbol, checker).map((decorator) => {
    const option = (key: string) => valueOf(optionsOf(decorator.args[0], checker)?.get(key), checker);
    const comment = (symbol.declarations ?? []).flatMap(docsOf)[0]?.description;
    const text = option("description");
    const doc = decoratorDoc(decorator, {
      example: option("example"),
      deprecated: option("deprecated") || undefined,
    });
    return { ...doc, description: text ? paragraphs([...new Set([comment, text])]) : "", lenient: true };
  });
}

/**
 * The constraints in a property's `@ApiProperty`. `validatesAsSent` is false if a transform or a condition comes before
 * its validators. A keyword that one of them states too is then left to that validator.
 */
export function apiConstraints(
  { symbol, validators, initializer, isPartial }: DtoProperty,
  validatesAsSent: boolean,
  checker: ts.TypeChecker,
): { docs: Doc[]; unenforced: UnenforcedConstraint[] } {
  const translations = validators.map((rule) => translate(rule, checker));
  const isUnknown = translations.some((each) => !each?.isExact);
  const isLeftToValidator = (name: string, value: Json | undefined) => {
    if (name === "format" && validators.some((rule) => CHECKS_FORMAT.test(rule.name))) return true;
    // A format that has no check of ours, such as "iban", most likely names what another validator checks.
    if (name === "format" && isUnknown && !Object.hasOwn(formats, String(value))) return true;
    const stating = translations.filter((each) => each?.stated.includes(name));
    if (value === undefined || !validatesAsSent) return stating.length > 0;
    return isApproximate(name, value) && stating.some((each) => each?.keywords[name] === value);
  };
  const isLiteral = (type: ts.Type) => type.flags & ts.TypeFlags.Unit;
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(symbol));
  const listsValues = membersOf(checker.isArrayType(type) ? (type.getNumberIndexType() ?? type) : type).every(
    isLiteral,
  );
  const docs: Doc[] = [];
  const unenforced: UnenforcedConstraint[] = [];
  for (const decorator of apiProperties(symbol, checker)) {
    const options = optionsOf(decorator.args[0], checker);
    if (!options || !decorator.isCertain) {
      const mayConstrain =
        decorator.written.node === decorator.node ||
        [decorator, decorator.written].some(({ node }) => MENTIONS_CONSTRAINT.test(node.getText()));
      // A wrapper that passes its options on to `@ApiProperty` gives them to its own validators too.
      const isWrapped = validators.some(
        ({ written, isCertain }) => written.node === decorator.written.node && !isCertain,
      );
      if (mayConstrain && !isWrapped)
        unenforced.push({ decorator, cause: "has options that are not constants" });
      continue;
    }
    const items = optionsOf(options.get("items"), checker) ?? new Map<string, ts.Expression>();
    const keywords = [options, items].flatMap((each) => Object.entries(keywordsOf(each, checker)));
    for (const [name, value] of keywords.filter((entry) => !isLeftToValidator(...entry))) {
      if (name === "enum" && value === undefined && listsValues) continue;
      const isUnknownFormat =
        name === "format" && typeof value === "string" && !Object.hasOwn(formats, value);
      if (value === undefined)
        unenforced.push({ decorator, cause: `has a \`${name}\` that is not a constant` });
      else if (isUnknownFormat) unenforced.push({ decorator, cause: `has the unknown format \`${value}\`` });
      else {
        // On a list, swagger applies a keyword for strings or numbers to the elements.
        const each = !CONSTRAINTS.get(name)?.includes("array");
        docs.push({ ...decoratorDoc(decorator, { [name]: value }), each, lenient: true });
      }
    }
    // The method applies this default, if anything does, so it is only mentioned.
    const fallback = initializer || isPartial ? undefined : valueOf(options.get("default"), checker);
    if (fallback !== undefined)
      docs.push({ ...decoratorDoc(decorator, {}), note: `Default: ${JSON.stringify(fallback)}` });
  }
  return { docs, unenforced };
}

/** Whether a property has `@ApiHideProperty()`. */
export function isHiddenFromApi({ declarations = [] }: ts.Symbol, checker: ts.TypeChecker): boolean {
  return declarations
    .flatMap((declaration) => swaggerDecoratorsOf(declaration, checker))
    .some(({ name, isCertain }) => name === "ApiHideProperty" && isCertain);
}

/** The keywords in an OpenAPI schema. A value is `undefined` if it is not a constant. */
function keywordsOf(options: ReadonlyMap<string, ts.Expression>, checker: ts.TypeChecker): Keywords {
  const keywords: Keywords = {};
  for (const [name, node] of options) {
    if (name === "enum") keywords.enum = valuesOf(node, checker);
    else if (name === "type" && valueOf(node, checker) === "integer") keywords.integer = true;
    else if (name === "pattern") keywords.pattern = valueOf(node, checker) ?? regExpSource(node, checker);
    else if (CONSTRAINTS.has(name)) keywords[name] = valueOf(node, checker);
  }
  // In OpenAPI 3.0 these two are flags on the bound.
  for (const [flag, bound] of Object.entries({ exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" })) {
    if (keywords[flag] === false) delete keywords[flag];
    if (keywords[flag] !== true) continue;
    keywords[flag] = keywords[bound];
    delete keywords[bound];
  }
  return keywords;
}

function regExpSource(node: ts.Expression, checker: ts.TypeChecker): string | undefined {
  return /^\/(.*)\/u?(?:\.source)?$/.exec(constantOf(node, checker).getText())?.[1];
}

function decoratorDoc({ written: { node, name } }: Expanded, values: Keywords): Doc {
  return foreignDoc(node, `\`@${name}\``, values);
}

function apiProperties({ declarations = [] }: ts.Symbol, checker: ts.TypeChecker): Expanded[] {
  return declarations
    .flatMap((declaration) => swaggerDecoratorsOf(declaration, checker))
    .filter(({ name }) => /^ApiProperty(?:Optional)?$/.test(name));
}
