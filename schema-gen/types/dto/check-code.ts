import { createHash } from "node:crypto";
import type { DtoPlan } from "../../../src/class-validator/plan.js";
import { Code, literal, quote } from "../../emit/literal.js";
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
  const imports = new Set(['import { dtoCheck as dtoCheck$ } from "toolcrib/class-validator";']);
  const ownClasses = new Set<string>();

  // The class is wrapped in a function, because it may not exist yet when the generated file is loaded.
  function classCode({ name, specifier }: ClassReference): Code {
    if (specifier === undefined) {
      ownClasses.add(name);
      return new Code(`() => own$().${name}`);
    }
    // Classes in different files may share a name.
    const local = `${name}$${createHash("sha256").update(specifier).digest("hex").slice(0, 6)}`;
    imports.add(`import { ${name} as ${local} } from ${quote(specifier)};`);
    return new Code(`() => ${local}`);
  }

  function libraryCode(library: Library, names: string[]): Code | undefined {
    if (![...notes.values()].some(({ libraries }) => libraries.includes(library))) return undefined;
    imports.add(`import { ${names.map((name) => `${name} as ${name}$`).join(", ")} } from "${library}";`);
    return new Code(`{ ${names.map((name) => `${name}: ${name}$`).join(", ")} }`);
  }

  const objects = [...notes].map(([pointer, note]) => [
    pointer,
    { ...note, class: note.class && classCode(note.class), libraries: undefined },
  ]);
  const options = {
    objects: Object.fromEntries(objects) as unknown,
    validator: libraryCode("class-validator", ["validate", "getMetadataStorage"]),
    transformer: libraryCode("class-transformer", ["plainToInstance"]),
    optional: optional || undefined,
  };
  const code = `dtoCheck$(${literal(options).replace(/(?:,(?=\n *[}\]]))?\n */g, " ")})`;
  return { code, imports: [...imports], ownClasses: [...ownClasses].sort() };
}
