import type { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import type { Place } from "../read/read-context.js";
import { definedMembers, isDependency } from "../type-facts.js";
import { apiConstraints } from "./api-property.js";
import { optionsOf } from "./decorator-arguments.js";
import { findRule, isGrouped, type DtoProperty } from "./dto-property.js";
import { librariesBehind } from "./packages.js";
import { validatesAsSent } from "./property-docs.js";
import type { Expanded, Rule } from "./rules.js";
import { translate } from "./validator-keywords.js";

/** Why a type cannot be built as an instance, and what to do about it. */
export type Obstacle = readonly [cause: string, remedy: string];

/** Validators whose keywords accept more than they do, or are not enforced. */
const CHECKS_MORE = /Length$|^Matches$|^IsEmail$|^IsUUID$/;

/** The errors for a type that cannot be built as an instance: one for each rule that its keywords do not replace. */
export function unenforcedRules(
  properties: readonly DtoProperty[],
  [cause, remedy]: Obstacle,
  place: Place,
  checker: ts.TypeChecker,
): Diagnostic[] {
  if (
    properties.some(({ symbol }) => symbol.declarations?.some((node) => librariesBehind(node).length > 0))
  ) {
    const message = `any validators of a compiled class in ${place.subject} would not run, because ${cause}.`;
    return [diagnosticAt(place.root, "error", message, remedy)];
  }
  return properties.flatMap((property) => {
    const isReplaced = (rule: Rule) =>
      validatesAsSent(property) && !CHECKS_MORE.test(rule.name) && translate(rule, checker)?.isExact;
    const others = property.rules.filter(
      ({ name, isCertain }) => name === "Transform" || (name === "ValidateIf" && !isCertain),
    );
    const lost = [...property.validators.filter((rule) => !isReplaced(rule)), ...others];
    return lost.flatMap((rule) => report("error", rule, property, `would not run, because ${cause}`, remedy));
  });
}

/** The diagnostics for a property of a DTO: options that a tool's call cannot honour. */
export function unenforcedOptions(property: DtoProperty, checker: ts.TypeChecker): Diagnostic[] {
  const grouped = property.rules.filter((rule) => isGrouped(rule, checker));
  const ownDto = "Give the tool a DTO of its own, for example with `PickType` or `OmitType`.";
  const type = findRule(property, "Type");
  const declared = checker.getNonNullableType(checker.getTypeOfSymbol(property.symbol));
  const isOneClass = definedMembers(declared.getNumberIndexType() ?? declared).length === 1;
  return [
    ...report(
      "error",
      grouped.find(({ name }) => name === "Transform"),
      property,
      "has `groups`, but a tool selects no group, so it would never run",
      `Add \`toPlainOnly: true\` if it is for responses. ${ownDto}`,
    ),
    ...report(
      "warning",
      grouped.find(({ library }) => library === "class-validator"),
      property,
      "has `groups`, but a tool selects no group, so it applies to every call",
      ownDto,
    ),
    ...report(
      "warning",
      isOneClass && optionsOf(type?.args[1], checker)?.has("discriminator") ? type : undefined,
      property,
      "has subtypes that the property's type does not list, so the model is not offered them",
      "Declare the property as a union of the subtypes, each with its discriminator as a literal property.",
    ),
  ];
}

/** The errors for the constraints in a property's `@ApiProperty` that nothing enforces. */
export function unenforcedApiConstraints(property: DtoProperty, checker: ts.TypeChecker): Diagnostic[] {
  const remedy = "Write a literal or a known format, or add a class-validator decorator that checks it.";
  const { unenforced } = apiConstraints(property, validatesAsSent(property), checker);
  return unenforced.flatMap(({ decorator, cause }) =>
    report("error", decorator, property, `${cause}, so that would not be enforced`, remedy),
  );
}

function report(
  severity: Diagnostic["severity"],
  rule: Expanded | undefined,
  { symbol }: DtoProperty,
  cause: string,
  remedy: string,
): Diagnostic[] {
  // Advice on a dependency's code is of no use.
  if (!rule || (severity === "warning" && isDependency(rule.written.node.getSourceFile()))) return [];
  const { node, name } = rule.written;
  return [diagnosticAt(node, severity, `\`@${name}\` on \`${symbol.name}\` ${cause}.`, remedy)];
}
