import type { DerivedPart, DtoPlan } from "../../../src/class-validator/plan.js";
import { Code, literal } from "../../emit/literal.js";
import { References } from "../../emit/references.js";
import { usesCode, type FoundUse } from "../standard/schema-uses.js";
import type { ClassReference } from "./class-reference.js";
import type { Library } from "./packages.js";

/** The code that makes a generated input run the user's own DTOs and schemas. */
export interface CheckCode {
  /** The expression for the input's `check` property, if it has DTOs. */
  readonly code: string | undefined;
  /** The expression for its `complete` property, if it has schemas. */
  readonly complete: string | undefined;
  /** The import statements that they need, written for the folder of the source file. */
  readonly imports: readonly string[];
  /** The classes and schemas of the source file itself. The code reads them from `own$()`, which the link supplies. */
  readonly ownClasses: readonly string[];
}

/** A `DtoPlan` as JSON, as it is noted on a schema's node. */
export interface DtoNote extends Omit<DtoPlan, "class" | "parts"> {
  readonly class?: ClassReference;
  readonly parts?: readonly (Omit<DerivedPart, "class"> & { readonly class: ClassReference })[];
  readonly libraries: readonly Library[];
}

/** Writes the code for the DTOs and schemas of one input, given by JSON Pointer. */
export function checkCode(
  notes: ReadonlyMap<string, DtoNote>,
  uses: ReadonlyMap<string, FoundUse>,
  optional: boolean,
): CheckCode {
  const references = new References();
  const call = (specifier: string, name: string, argument: object): string => {
    references.addImport(specifier, name);
    return `${name}$(${literal(argument).replace(/(?:,(?=\n *[}\]]))?\n */g, " ")})`;
  };
  const code =
    notes.size > 0
      ? call("toolcrib/class-validator", "dtoCheck", dtoCode(notes, optional, references))
      : undefined;
  const complete =
    uses.size > 0 ? call("toolcrib/runtime", "withSchemas", usesCode(uses, optional, references)) : undefined;
  return { code, complete, imports: [...references.imports], ownClasses: [...references.ownClasses].sort() };
}

/** The argument of `dtoCheck`, as data and `Code`. */
function dtoCode(notes: ReadonlyMap<string, DtoNote>, optional: boolean, references: References): object {
  function libraryCode(library: Library, names: string[]): Code | undefined {
    if (![...notes.values()].some(({ libraries }) => libraries.includes(library))) return undefined;
    references.addImport(library, ...names);
    return new Code(`{ ${names.map((name) => `${name}: ${name}$`).join(", ")} }`);
  }

  const objects = [...notes].map(([pointer, note]) => [
    pointer,
    {
      ...note,
      class: note.class && references.getter(note.class),
      parts: note.parts?.map((part) => ({ ...part, class: references.getter(part.class) })),
      libraries: undefined,
    },
  ]);
  return {
    objects: Object.fromEntries(objects) as unknown,
    validator: libraryCode("class-validator", ["validate", "getMetadataStorage"]),
    transformer: libraryCode("class-transformer", ["plainToInstance"]),
    optional: optional || undefined,
  };
}
