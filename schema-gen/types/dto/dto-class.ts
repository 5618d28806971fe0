import { ts } from "../../compiler.js";
import type { DtoProperty } from "./dto-property.js";
import { librariesBehind, LIBRARIES, type Library } from "./packages.js";
import type { Rule } from "./rules.js";

/** The class that a type is an instance of, also behind `Readonly<>`. */
export function classOf(type: ts.Type): ts.Symbol | undefined {
  const [inner] = (type.aliasSymbol?.name === "Readonly" && type.aliasTypeArguments) || [type];
  const symbol = inner?.getSymbol();
  return symbol && symbol.flags & ts.SymbolFlags.Class ? symbol : undefined;
}

/** The libraries whose decorators a type uses. If there are none, it is not a DTO. */
export function librariesOf(properties: readonly DtoProperty[], classRules: readonly Rule[]): Library[] {
  const rules = [...classRules, ...properties.flatMap((property) => property.rules)];
  const compiled = properties
    .flatMap(({ symbol }) => symbol.declarations ?? [])
    .filter(ts.isPropertyDeclaration)
    .flatMap(librariesBehind);
  // A class with only `@Exclude` and `@Expose` describes a response, and is not a DTO.
  if (compiled.length === 0 && rules.every(({ name }) => name === "Exclude" || name === "Expose")) return [];
  return LIBRARIES.filter((name) => compiled.includes(name) || rules.some(({ library }) => library === name));
}
