import type { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import type { Place } from "../read/read-context.js";
import { definedMembers, isDependency } from "../type-facts.js";
import { apiConstraints } from "./api-property.js";
import { optionsOf } from "./decorator-arguments.js";
import { findRule, type DtoProperty } from "./dto-property.js";
import { validatesAsSent } from "./property-docs.js";
import type { Expanded, Rule } from "./rules.js";
import { translate } from "./validator-keywords.js";

/** Why a type cannot be built as an instance, and what to do about it. */
export type Obstacle = readonly [cause: string, remedy: string];

/** The warnings for a type that stays a plain object: one for each rule that only an instance of `owner` keeps. */
export function unenforcedRules(
  properties: readonly DtoProperty[],
  owner: ts.Node | undefined,
  [cause, remedy]: Obstacle,
  place: Place,
  checker: ts.TypeChecker,
): Diagnostic[] {
  if (owner?.getSourceFile().isDeclarationFile) {
    const message = `any validators of a compiled class in ${place.subject} do not run, because ${cause}.`;
    return [diagnosticAt(place.root, "warning", message, remedy)];
  }
  return properties.flatMap((property) => {
    const isKept = (rule: Rule) => validatesAsSent(property) && translate(rule, checker)?.isExact;
    const transforms = property.transforms.filter(({ kind }) => kind !== "unchanged").map(({ rule }) => rule);
    const compiled = property.rules.filter(({ name, isCertain }) => name === "ValidateIf" && !isCertain);
    const lost = [...property.validators.filter((rule) => !isKept(rule)), ...transforms, ...compiled];
    return lost.flatMap((rule) => warning(rule, property, `does not run, because ${cause}`, remedy));
  });
}

/** The warnings for a property of a DTO: options that a tool's call cannot honour. */
export function unenforcedOptions(property: DtoProperty, checker: ts.TypeChecker): Diagnostic[] {
  const hasOption = ({ args }: Rule, name: string) =>
    args.some((each) => optionsOf(each, checker)?.has(name));
  const grouped = property.rules.find((rule) => hasOption(rule, "groups") && !hasOption(rule, "always"));
  const type = findRule(property, "Type");
  const declared = checker.getNonNullableType(checker.getTypeOfSymbol(property.symbol));
  const isOneClass = definedMembers(declared.getNumberIndexType() ?? declared).length === 1;
  const effect = grouped?.library === "class-validator" ? "applies to every call" : "never applies";
  return [
    ...warning(
      property.transforms.find(({ kind }) => kind === "other-text")?.rule,
      property,
      "expects text, but a model sends a boolean, so `true` would not stay `true`",
      'Let the transform accept a boolean too, as in `value === true || value === "1"`.',
    ),
    ...warning(
      grouped,
      property,
      `has \`groups\`, but a tool selects no group, so it ${effect}`,
      "Give the tool a DTO of its own, for example with `PickType` or `PartialType`.",
    ),
    ...warning(
      type && isOneClass && hasOption(type, "discriminator") ? type : undefined,
      property,
      "has subtypes that the property's type does not list, so the model is not offered them",
      "Declare the property as a union of the subtypes, each with its discriminator as a literal property.",
    ),
  ];
}

/** The warnings for the constraints in a property's `@ApiProperty` that nothing enforces. */
export function unenforcedApiConstraints(property: DtoProperty, checker: ts.TypeChecker): Diagnostic[] {
  const remedy = "Write a literal or a known format, or add a class-validator decorator that checks it.";
  return apiConstraints(property, validatesAsSent(property), checker).unenforced.flatMap(
    ({ decorator, cause }) => warning(decorator, property, `${cause}, so that is not enforced`, remedy),
  );
}

function warning(
  rule: Expanded | undefined,
  { symbol }: DtoProperty,
  cause: string,
  remedy: string,
): Diagnostic[] {
  if (!rule || isDependency(rule.written.node.getSourceFile())) return [];
  const { node, name } = rule.written;
  return [diagnosticAt(node, "warning", `\`@${name}\` on \`${symbol.name}\` ${cause}.`, remedy)];
}
