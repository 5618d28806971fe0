import { ts } from "../../compiler.js";
import { baseTypes, mappedNode, mappedSource } from "../derived-types.js";
import { isCarriedOver } from "../read/mapped-property.js";
import { keyBeforeMapping } from "../type-facts.js";
import { librariesOf } from "./dto-class.js";
import { dtoProperty, type DtoProperty } from "./dto-property.js";

/** A DTO class, and the properties that another type has from it. */
export interface Source {
  readonly symbol: ts.Symbol;
  readonly properties: readonly DtoProperty[];
}

/** The DTO classes behind a type such as `Partial<Dto>`, `Omit<Dto, "id"> & Page` or an interface that extends one. */
export function sourcesOf(type: ts.Type, properties: readonly DtoProperty[]): Source[] {
  return [...new Set(classesBehind(type))].flatMap((each) => {
    const taken = properties.filter(({ symbol }) => {
      const declared = each.getProperty(symbol.name)?.declarations ?? [];
      return isCarriedOver(symbol) && declared.some((node) => symbol.declarations?.includes(node));
    });
    return librariesOf(taken, []).length > 0 ? [{ symbol: each.symbol, properties: taken }] : [];
  });
}

/** The property of a DTO that a mapped type has given another name, under which its decorators cannot run. */
export function renamedProperty(type: ts.Type, checker: ts.TypeChecker): string | undefined {
  const source = mappedNode(type)?.nameType && mappedSource(type);
  const originals = (source ? type.getProperties() : [])
    .filter((each) => keyBeforeMapping(each) !== each.name && isCarriedOver(each))
    .flatMap((each) => source?.getProperty(keyBeforeMapping(each)) ?? []);
  return originals.find((each) => dtoProperty(each, checker).validators.length > 0)?.name;
}

function classesBehind(type: ts.Type): ts.Type[] {
  if (type.isIntersection()) return type.types.flatMap(classesBehind);
  if ((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Class) return [type];
  const source = mappedSource(type);
  return (source ? [source] : baseTypes(type)).flatMap(classesBehind);
}
