import type { DtoPlan } from "../../../src/class-validator/plan.js";
import { Code, literal } from "../../emit/literal.js";
import { References } from "../../emit/references.js";
import type { ClassReference } from "./class-reference.js";
import type { Library } from "./packages.js";

/** The code that makes a generated input run class-validator and class-transformer. */
export interface CheckCode {
  /** The expression for the input's `check` property. */
  readonly code: string;
  /** The import statements that it needs, written for the folder of the source file. */
  readonly imports: readonly string[];
  /** The classes of the source file itself that it uses. It reads them from `own$()`, which the link supplies. */
  readonly ownClasses: readonly string[];
}

/** A `DtoPlan` as JSON, as it is noted on a schema's node. */
export interface DtoNote extends Omit<DtoPlan, "class"> {
  readonly class?: ClassReference;
  readonly libraries: readonly Library[];
}

/** Writes the check for the DTOs of one input, given by JSON Pointer. */
export function checkCode(notes: ReadonlyMap<string, DtoNote>, optional: boolean): CheckCode {
  const references = new References();
  references.addImport("toolcrib/class-validator", "dtoCheck");

  function libraryCode(library: Library, names: string[]): Code | undefined {
    if (![...notes.values()].some(({ libraries }) => libraries.includes(library))) return undefined;
    references.addImport(library, ...names);
    return new Code(`{ ${names.map((name) => `${name}: ${name}$`).join(", ")} }`);
  }

  const objects = [...notes].map(([pointer, note]) => [
    pointer,
    { ...note, class: note.class && references.getter(note.class), libraries: undefined },
  ]);
  const options = {
    objects: Object.fromEntries(objects) as unknown,
    validator: libraryCode("class-validator", ["validate", "getMetadataStorage"]),
    transformer: libraryCode("class-transformer", ["plainToInstance"]),
    optional: optional || undefined,
  };
  const code = `dtoCheck$(${literal(options).replace(/(?:,(?=\n *[}\]]))?\n */g, " ")})`;
  return { code, imports: [...references.imports], ownClasses: [...references.ownClasses].sort() };
}
