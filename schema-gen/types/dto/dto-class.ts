import { ts } from "../../compiler.js";
import { resolvedDecorators } from "../decorators.js";
import type { Place } from "../read/read-context.js";
import type { DtoNote } from "./check-code.js";
import { classReference } from "./class-reference.js";
import { optionsOf, valueOf } from "./decorator-arguments.js";
import { findRule, type DtoProperty } from "./dto-property.js";
import { librariesBehind, LIBRARIES, type Library } from "./packages.js";
import type { Rule } from "./rules.js";
import type { Obstacle } from "./warnings.js";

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

/** Decides how generated code gets the class of a DTO for the tool at `site`, or says why it cannot. */
export function reachClass(
  program: ts.Program,
  symbol: ts.Symbol | undefined,
  libraries: Library[],
  site: ts.Node,
  place: Place,
): Pick<DtoNote, "class"> | { obstacle: Obstacle } {
  if (!symbol) {
    const remedy =
      "Use a class: derive one with `PickType`, `OmitType`, `PartialType` or `IntersectionType`.";
    return {
      obstacle: [`${place.subject} takes a type that is derived from the class, not the class`, remedy],
    };
  }
  const { fileName } = site.getSourceFile();
  const resolves = (name: string) =>
    ts.resolveModuleName(name, fileName, program.getCompilerOptions(), ts.sys).resolvedModule;
  const missing = libraries.find((name) => !resolves(name));
  if (missing) {
    return {
      obstacle: [
        `the file of ${place.subject} cannot import ${missing}`,
        `Add ${missing} to the dependencies of its package.`,
      ],
    };
  }
  const reference = classReference(program, symbol, site);
  if (reference) return { class: reference };
  const holderDecorators = place.declaration
    ? resolvedDecorators(place.declaration, program.getTypeChecker())
    : [];
  if (holderDecorators.some(({ name, library }) => name === "Type" && library === "class-transformer"))
    return {};
  return {
    obstacle: [
      `generated code cannot import the class \`${symbol.name}\``,
      `Export \`${symbol.name}\` from its file and its package.`,
    ],
  };
}

/** The per-property options that `toolcrib/class-validator` needs to build a DTO. */
export function propertyPlan(properties: readonly DtoProperty[], checker: ts.TypeChecker): Partial<DtoNote> {
  const namesOf = (keep: (property: DtoProperty) => unknown) =>
    properties.filter(keep).map(({ symbol }) => symbol.name);
  const asText = namesOf(({ transforms }) => transforms.some(({ kind }) => kind === "json-text"));
  // A compiled class may have initialisers that its declaration does not show.
  const isCompiled = ({ declarations = [] }: ts.Symbol) =>
    declarations.some((each) => each.getSourceFile().isDeclarationFile);
  const unset = namesOf(
    ({ symbol, initializer, isPartial }) => isPartial && (initializer ?? isCompiled(symbol)),
  );
  const exposed = properties.flatMap((property) => {
    const name = valueOf(optionsOf(findRule(property, "Expose")?.args[0], checker)?.get("name"), checker);
    return typeof name === "string" ? [[property.symbol.name, name] as const] : [];
  });
  return {
    ...(asText.length > 0 && { asText }),
    ...(unset.length > 0 && { unset }),
    ...(exposed.length > 0 && { exposedAs: Object.fromEntries(exposed) }),
  };
}
