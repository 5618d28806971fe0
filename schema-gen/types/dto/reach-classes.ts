import { ts } from "../../compiler.js";
import { resolvedDecorators } from "../decorators.js";
import type { Place } from "../read/read-context.js";
import type { DtoNote } from "./check-code.js";
import { classReference } from "./class-reference.js";
import { sourcesOf } from "./derived-dto.js";
import { classOf, librariesOf } from "./dto-class.js";
import type { DtoProperty } from "./dto-property.js";
import type { Library } from "./packages.js";
import { mayParseText } from "./property-plan.js";
import type { InputContext } from "./input-context.js";
import type { Obstacle } from "./unenforced.js";

/** Decides how generated code gets the class of a DTO, or the classes that its type is derived from, or says why it cannot. */
export function reachClasses(
  { tracer: { program }, checker, site }: InputContext,
  type: ts.Type,
  properties: readonly DtoProperty[],
  libraries: Library[],
  place: Place,
): Pick<DtoNote, "class" | "parts"> | { obstacle: Obstacle } {
  const { fileName } = site.getSourceFile();
  const resolves = (name: string) =>
    ts.resolveModuleName(name, fileName, program.getCompilerOptions(), ts.sys).resolvedModule;
  const missing = libraries.find((name) => !resolves(name));
  if (missing) {
    const remedy = `Add ${missing} to the dependencies of its package.`;
    return { obstacle: [`the file of ${place.subject} cannot import ${missing}`, remedy] };
  }

  const symbol = classOf(type);
  if (symbol) {
    const reference = classReference(program, symbol, site);
    if (reference) return { class: reference };
    const decorators = place.declaration ? resolvedDecorators(place.declaration, checker) : [];
    const isNamed = decorators.some(
      ({ name, library }) => name === "Type" && library === "class-transformer",
    );
    // The holder's `@Type` builds it, but transforms are tried on the class itself.
    return isNamed && !properties.some((each) => mayParseText(each, checker)) ? {} : notExported(symbol);
  }

  const sources = sourcesOf(type, properties);
  const taken = new Set(sources.flatMap((source) => source.properties));
  if (
    librariesOf(
      properties.filter((each) => !taken.has(each)),
      [],
    ).length > 0
  ) {
    const remedy = "Take the class itself, or derive the type with `Partial`, `Pick`, `Omit` or `&`.";
    return { obstacle: [`${place.subject} has a type that cannot be traced to the class`, remedy] };
  }
  const parts = [];
  for (const source of sources) {
    const reference = classReference(program, source.symbol, site);
    if (!reference) return notExported(source.symbol);
    parts.push({ class: reference, keys: source.properties.map((each) => each.symbol.name) });
  }
  return { parts };
}

function notExported({ name }: ts.Symbol): { obstacle: Obstacle } {
  const remedy = `Export \`${name}\` from its file and its package.`;
  return { obstacle: [`generated code cannot import the class \`${name}\``, remedy] };
}
