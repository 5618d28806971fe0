import { ts } from "../../compiler.js";
import { unmarkedCallerProperty } from "../caller/unmarked.js";
import { isPrismaClient } from "../dependencies.js";
import { hiddenMembers } from "../hidden/members.js";
import type { TypeSyntax } from "../origins/origin.js";
import { documented, NeverType, type Property } from "../schema/model.js";
import { definedMembers } from "../type-facts.js";
import { foldedProperties, losesFoldedProperties, type FoldedProperty } from "./folded-properties.js";
import { narrowedBySignatures } from "./narrow.js";
import { hasInitializer, isOptional, placeOf, readProperty } from "./properties.js";
import type { Place, ReadContext } from "./read-context.js";
import { FOLDED, MISFIT, NEVER } from "./refusals.js";
import { isWithheld } from "./withheld-properties.js";

/**
 * Reads the properties that a model may send for an object, given the `named` ones that the checker knows.
 * With `isInstance`, the method gets an instance of the class, whose initialisers run.
 */
export function readInputProperties(
  context: ReadContext,
  type: ts.Type,
  named: ts.Symbol[],
  origin: TypeSyntax,
  place: Place,
  isInstance: boolean,
): Property[] {
  const { checker } = context;
  const hidden = hiddenMembers(checker, type).members;
  const withheld = [...hidden].filter(([, { reason }]) => reason === "left-out").map(([name]) => name);
  const all: FoldedProperty[] = [...foldedProperties(checker, type), ...named.map((symbol) => ({ symbol }))];
  if (losesFoldedProperties(checker, type)) context.refuse(place, ...FOLDED);
  const properties: Property[] = [];
  for (const { symbol, optional } of all) {
    const required = optional === undefined ? isRequired(checker, symbol) : !optional;
    const here = placeOf(symbol, place);
    const needsValue = required && !(isInstance && hasInitializer(symbol));
    const isTagged = hidden.get(symbol.name)?.reason === "tagged";
    if (isWithheld(context, { owner: type, symbol, required, needsValue, isTagged }, place)) {
      withheld.push(symbol.name);
      continue;
    }
    const read = () => {
      const unmarked =
        !place.parameter?.isDeclaredFromModel &&
        unmarkedCallerProperty(symbol, checker.getTypeOfSymbol(symbol), place.path === "");
      const isNever = required && definedMembers(checker.getTypeOfSymbol(symbol)).length === 0;
      const narrowed = narrowedBySignatures(checker, type, symbol);
      if (isNever || !narrowed) return context.refuse(here, ...(isNever ? NEVER : MISFIT));
      const model = readProperty(context, symbol, narrowed, origin, place);
      // Only now, so that an optional one that cannot be sent anyway is left out.
      if (unmarked) return context.refuse(here, ...unmarked);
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

/** Prisma's unique keys, and the required properties of a client that Smithy generates, are `key: T | undefined`. */
function isRequired(checker: ts.TypeChecker, property: ts.Symbol): boolean {
  const source = property.declarations?.[0]?.getSourceFile();
  const isGenerated =
    source && (isPrismaClient(source) || /\/node_modules\/@(?:aws-sdk|smithy)\//.test(source.fileName));
  const type = checker.getTypeOfSymbol(property);
  if (isGenerated && definedMembers(type).length > 0) return !(property.flags & ts.SymbolFlags.Optional);
  return !isOptional(property, type);
}
