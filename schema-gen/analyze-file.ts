import type { ts } from "./compiler.js";
import type { Diagnostic } from "./diagnostic.js";
import { exportNames } from "./emit/export-names.js";
import type { Entry } from "./entry.js";
import type { Context } from "./find/context.js";
import { findSites, toolcribResolves } from "./find/find-sites.js";
import { generatedImports } from "./link/generated-imports.js";
import { generatedSpecifier, type Habits } from "./link/import-style.js";
import { linkEdits } from "./link/link-edits.js";
import type { TextEdit } from "./link/text-edit.js";
import { fromCompiler } from "./project/project-config.js";
import type { Describer } from "./types/index.js";

/** All that the generator needs to know of one source file. */
export interface Analysis {
  /** What its generated file exports. With none, it should have no such file. */
  readonly exports: ReadonlyMap<string, Entry>;
  /** The edits that would link it. */
  readonly edits: readonly TextEdit[];
  /** The generated files that it imports now. */
  readonly imported: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** What the files of one program are read with. */
export interface Reader {
  readonly program: ts.Program;
  readonly describer: Describer;
  readonly habits: Habits;
  /** The project's files that `path` imports, however indirectly. */
  dependencies(path: string): Iterable<string>;
}

/** The analysis of a file that holds nothing of ours. */
export const NOTHING: Analysis = { exports: new Map(), edits: [], imported: [], diagnostics: [] };

/** Reads one file. `hadSchemas` says whether it has a generated file now. */
export function analyzeFile(reader: Reader, path: string, hadSchemas: boolean): Analysis {
  const { program, describer, habits } = reader;
  const source = program.getSourceFile(path);
  if (!source) return NOTHING;
  const checker = program.getTypeChecker();
  const readFile = (file: string): string | undefined => habits.cache.read(file)?.text;
  const context: Context = { checker, describer, readFile, diagnostics: [] };
  const sites = toolcribResolves(context, source) ? findSites(context, source) : [];

  // The parser's guess at broken code may have lost a tool, a parameter or a property.
  const matters =
    sites.length > 0 || hadSchemas || context.diagnostics.length > 0 || /@toolbox\b/.test(source.text);
  const broken = matters ? [...reader.dependencies(path)].flatMap((file) => syntaxError(program, file)) : [];
  if (broken.length > 0) return { ...NOTHING, diagnostics: broken };

  const names = exportNames(sites.map(({ entry }) => entry));
  const named = sites.map((site, index) => ({ ...site, name: names[index] ?? "" }));
  return {
    exports: new Map(named.map(({ name, entry }) => [name, entry])),
    edits: linkEdits(source, named, checker, () => generatedSpecifier(path, habits)),
    imported: generatedImports(source, checker).map(({ target }) => target),
    diagnostics: context.diagnostics,
  };
}

function syntaxError(program: ts.Program, path: string): Diagnostic[] {
  const source = /\.[cm]?tsx?$/.test(path) ? program.getSourceFile(path) : undefined;
  const [first] = source ? program.getSyntacticDiagnostics(source) : [];
  return first
    ? [fromCompiler(first, "Correct the syntax error. The generated files stay as they are until then.")]
    : [];
}
