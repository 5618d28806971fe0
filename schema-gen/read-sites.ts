import type { ts } from "./compiler.js";
import type { Diagnostic } from "./diagnostic.js";
import { exportNames } from "./emit/export-names.js";
import { encodingError, garbledText } from "./encoding-errors.js";
import type { Context } from "./find/context.js";
import { findSites, toolcribResolves } from "./find/find-sites.js";
import type { ImportStyleSources } from "./link/import-style.js";
import type { NamedSite, Site } from "./link/link-site.js";
import type { FileCache } from "./project/file-cache.js";
import { mayPassOnRenamed } from "./project/import-graph.js";
import { isJavaScriptPath, isSourcePath } from "./project/paths.js";
import { fromCompiler } from "./project/project-config.js";
import type { Project } from "./project/project.js";
import { peek } from "./project/used-files.js";
import { createDescriber, type Describer } from "./types/index.js";

/** A program, and all else that is needed to read its files. */
export interface ProgramReader {
  readonly project: Project;
  readonly cache: FileCache;
  readonly program: ts.Program;
  readonly describer: Describer;
  readonly importStyle: ImportStyleSources;
}

/** What one file holds. */
export interface FileSites {
  readonly sites: readonly NamedSite[];
  readonly diagnostics: readonly Diagnostic[];
  /** False if the file or one that it imports has a syntax error. There are no sites then. */
  readonly isReadable: boolean;
}

/** Compiles `files`, and what they import. */
export function openProgram(project: Project, cache: FileCache, files: readonly string[]): ProgramReader {
  const program = project.compile(files);
  const { options, files: listed } = project.config;
  const importStyle = { options, cache, files: listed.size > 0 ? listed : project.graph.closure(files) };
  return { project, cache, program, describer: createDescriber(program), importStyle };
}

/** Finds and describes the sites of a file. `hadSchemas` says whether it has a generated file now. */
export function readSites(reader: ProgramReader, source: ts.SourceFile, hadSchemas: boolean): FileSites {
  const { project, cache, program, describer } = reader;
  const readFile = (file: string): string | undefined => cache.read(file)?.text;
  const imported = [...project.graph.closure([source.fileName])];
  const mayRename = imported.some((path) => mayPassOnRenamed(project.graph.links(path)));
  const context: Context = {
    checker: program.getTypeChecker(),
    describer,
    readFile,
    mayRename,
    diagnostics: [],
  };
  const found = toolcribResolves(context, source) ? findSites(context, source) : [];
  const { diagnostics } = context;

  // After a syntax error, the parser's guess may have lost a tool, a parameter or a property.
  const matters =
    found.length > 0 ||
    hadSchemas ||
    diagnostics.length > 0 ||
    /@toolbox\b/.test(source.text.replaceAll("\0", ""));
  const files = matters ? imported : [];
  // The JavaScript that TypeScript imports may be in a dialect that only the bundler knows.
  const checked = isJavaScriptPath(source.fileName) ? files : files.filter((file) => !isJavaScriptPath(file));
  const broken = checked.flatMap((file) => syntaxError(reader, file) ?? []);
  if (broken.length > 0) return { sites: [], diagnostics: broken, isReadable: false };

  const entries = found.map(({ entry }) => entry);
  diagnostics.push(...garbledText(entries, files, cache));
  return { sites: withExportNames(found), diagnostics, isReadable: true };
}

/** Gives each site the name of its export. */
export function withExportNames(sites: readonly Site[]): NamedSite[] {
  const names = exportNames(sites.map(({ entry }) => entry));
  return sites.map((site, index) => ({ ...site, name: names[index] ?? "" }));
}

function syntaxError({ program, cache }: ProgramReader, path: string): Diagnostic | undefined {
  const source =
    isSourcePath(path) || path.endsWith("ts") ? peek(() => program.getSourceFile(path)) : undefined;
  const [first] = source ? program.getSyntacticDiagnostics(source) : [];
  if (!first) return undefined;
  const remedy = "Correct the syntax error. The generated files stay as they are until then.";
  return encodingError(path, cache) ?? fromCompiler(first, remedy);
}
