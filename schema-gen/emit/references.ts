import { createHash } from "node:crypto";
import type { ClassReference } from "../types/dto/class-reference.js";
import { Code, quote } from "./literal.js";

/** Writes the expressions by which generated code gets the user's classes and schemas, and collects what they need. */
export class References {
  /** Import statements, written for the folder of the source file. */
  readonly imports = new Set<string>();
  /** The values of the source file itself. The code reads them from `own$()`, which the link supplies. */
  readonly ownClasses = new Set<string>();

  /**
   * A function that gives the value, which may not exist yet when the generated file is loaded. `use` is given the
   * value's expression. For a reference that `isLazy`, the function gives a promise.
   */
  getter({ name, specifier, isLazy }: ClassReference, use = (value: string) => value): Code {
    if (specifier === undefined) {
      this.ownClasses.add(name);
      return new Code(`() => ${use(`own$().${name}`)}`);
    }
    if (isLazy)
      return new Code(`() => import(${quote(specifier)}).then((loaded) => ${use(`loaded.${name}`)})`);
    // Values in different files may share a name.
    const local = `${name}$${createHash("sha256").update(specifier).digest("hex").slice(0, 6)}`;
    this.imports.add(`import { ${name} as ${local} } from ${quote(specifier)};`);
    return new Code(`() => ${use(local)}`);
  }

  /** Imports `names` from a package, each with a `$` after it. */
  addImport(specifier: string, ...names: string[]): void {
    this.imports.add(
      `import { ${names.map((name) => `${name} as ${name}$`).join(", ")} } from "${specifier}";`,
    );
  }
}
