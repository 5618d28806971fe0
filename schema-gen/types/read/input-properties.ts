import { ts } from "../../compiler.js";
import { isHiddenFromApi } from "../dto/api-property.js";
import { hiddenMembers } from "../hidden/members.js";
import type { TypeSyntax } from "../origins/origin.js";
import { documented, NeverType, type Property } from "../schema/model.js";
import { definedMembers, isDependency } from "../type-facts.js";
import { foldedProperties, losesFoldedProperties, type FoldedProperty } from "./folded-properties.js";
import { narrowedBySignatures } from "./narrow.js";
import { isOptional, placeOf, readProperty } from "./properties.js";
import type { Place, ReadContext } from "./read-context.js";
import { FOLDED, MISFIT, NEVER, REQUIRED_BUT_HIDDEN } from "./refusals.js";

/** Reads the properties that a model may send for an object, given the `named` ones that the checker knows. */
export function readInputProperties(
  context: ReadContext,
  type: ts.Type,
  named: ts.Symbol[],
  origin: TypeSyntax,
  place: Place,
): Property[] {
  const { checker } = context;
  const hidden = hiddenMembers(checker, type).members;
  const withheld = [...hidden].filter(([, { reason }]) => reason === "left-out").map(([name]) => name);
  const all: FoldedProperty[] = [...foldedProperties(checker, type), ...named.map((symbol) => ({ symbol }))];
  if (losesFoldedProperties(checker, type)) context.warn(place, FOLDED);
  const properties: Property[] = [];
  for (const { symbol, optional } of all) {
    const required = optional === undefined ? isRequired(checker, symbol) : !optional;
    const here = placeOf(symbol, place);
    if (hidden.get(symbol.name)?.reason === "tagged" || (!required && isHiddenFromApi(symbol, checker))) {
      if (required && isOwnWithoutValue(symbol)) context.warn(here, REQUIRED_BUT_HIDDEN);
      withheld.push(symbol.name);
      continue;
    }
    const read = () => {
      const isNever = required && definedMembers(checker.getTypeOfSymbol(symbol)).length === 0;
      const narrowed = narrowedBySignatures(checker, type, symbol);
      if (isNever || !narrowed) return context.refuse(here, ...(isNever ? NEVER : MISFIT));
      const model = readProperty(context, symbol, narrowed, origin, place);
      // In a `Partial`, an absent property means "leave it", so no default is filled in.
      const withoutDefault = { node: place.root, description: "", tags: [], withoutDefault: true };
      return optional ? documented(model, [withoutDefault]) : model;
    };
    const model = required ? read() : context.readIfSendable(here, read);
    if (model) properties.push({ name: symbol.name, model, required });
    else withheld.push(symbol.name);
  }
  // An index signature would let the model send these after all.
  const forbidden = type.getStringIndexType() ? withheld.sort() : [];
  return [...properties, ...forbidden.map((name) => ({ name, model: new NeverType(), required: false }))];
}

/** The AWS SDK, like every client that Smithy generates, writes a required property as `Key: T | undefined`. */
function isRequired(checker: ts.TypeChecker, property: ts.Symbol): boolean {
  const source = property.declarations?.[0]?.getSourceFile();
  const isSmithy = source && /\/node_modules\/@(?:aws-sdk|smithy)\//.test(source.fileName);
  const type = checker.getTypeOfSymbol(property);
  if (isSmithy && definedMembers(type).length > 0) return !(property.flags & ts.SymbolFlags.Optional);
  return !isOptional(property, type);
}

function isOwnWithoutValue({ declarations = [] }: ts.Symbol): boolean {
  const hasValue = (node: ts.Node) => ts.isPropertyDeclaration(node) && node.initializer !== undefined;
  return !declarations.some((node) => hasValue(node) || isDependency(node.getSourceFile()));
}
