import { typedSources, type TypedSource } from "./callers/typed-source.js";
import type { Diagnostic } from "./diagnostic.js";
import type { Entry } from "./entry.js";
import { generatedImports } from "./link/generated-imports.js";
import { generatedSpecifier } from "./link/import-style.js";
import { linkEdits } from "./link/link-edits.js";
import type { TextEdit } from "./link/text-edit.js";
import { languageOf, type Language } from "./project/language.js";
import { readSites, withExportNames, type ProgramReader } from "./read-sites.js";
import { withSignatures } from "./staleness/signatures.js";

/** All that the generator needs to know of one source file. */
export interface Analysis {
  readonly language: Language;
  /** What its generated file exports. With none, it should have no such file. */
  readonly exports: ReadonlyMap<string, Entry>;
  /** The exports whose tools callers get the types of. */
  readonly typed: readonly TypedSource[];
  /** The edits that would link it. */
  readonly edits: readonly TextEdit[];
  /** The generated files that it imports now. */
  readonly imported: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The analysis of a file without toolboxes, `functionTool` and `schemaOf`. */
export const EMPTY_ANALYSIS: Analysis = {
  language: "typescript",
  exports: new Map(),
  typed: [],
  edits: [],
  imported: [],
  diagnostics: [],
};

/** Reads one file. `hadSchemas` says whether it has a generated file now. */
export function analyzeFile(reader: ProgramReader, path: string, hadSchemas: boolean): Analysis {
  const source = reader.program.getSourceFile(path);
  if (!source) return EMPTY_ANALYSIS;
  const { sites: found, diagnostics, isReadable } = readSites(reader, source, hadSchemas);
  if (!isReadable) return { ...EMPTY_ANALYSIS, diagnostics };
  const sites = withExportNames(found.map((site) => withSignatures(reader, site)));
  const checker = reader.program.getTypeChecker();
  return {
    language: languageOf(source),
    exports: new Map(sites.map(({ name, entry }) => [name, entry])),
    typed: typedSources(sites, checker),
    edits: linkEdits(source, sites, checker, () => generatedSpecifier(path, reader.importStyle)),
    imported: generatedImports(source, checker).map(({ target }) => target),
    diagnostics,
  };
}
