import { dirname } from "node:path";
import { isTypesPath } from "../callers/types-file.js";
import { ts } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import { GenerateError } from "../generate-error.js";
import type { FileCache } from "./file-cache.js";
import { canonicalPath } from "./paths.js";

/** What one tsconfig says, or the defaults for a folder that has none. */
export interface ProjectConfig {
  /** The tsconfig, or the folder. */
  readonly path: string;
  readonly folder: string;
  readonly options: ts.CompilerOptions;
  readonly files: ReadonlySet<string>;
  /** The file of `toolcrib types`, if it is listed. It is not among `files`: what is generated must not depend on it. */
  readonly typesFile: string | undefined;
  readonly references: readonly ts.ProjectReference[];
  /** The folders in which a new file would join the project. */
  readonly folders: readonly string[];
}

/** The error codes to ignore: options of another compiler version, and a project that is empty or only has references. */
const HARMLESS = new Set([5023, 5025, 6046, 6266, 17010, 17018, 18002, 18003]);

/** Reads a tsconfig. Throws a `GenerateError` if it is broken, since its paths and file list decide what is generated. */
export function readConfig(path: string, cache: FileCache): ProjectConfig {
  const host = { ...ts.sys, readFile: (file: string) => cache.read(file)?.text };
  const text = host.readFile(path);
  if (text === undefined) {
    const remedy = "Name a tsconfig file, or a folder that holds a tsconfig.json.";
    throw new GenerateError([
      { severity: "error", file: path, message: "there is no such tsconfig.", remedy },
    ]);
  }
  const source = ts.parseJsonText(path, text);
  const parsed = ts.parseJsonSourceFileConfigFileContent(source, host, dirname(path), undefined, path);
  const errors = ts.getConfigFileParsingDiagnostics(parsed).filter(({ code }) => !HARMLESS.has(code));
  if (errors.length > 0) {
    const remedy = "Correct the tsconfig, or install the package that it extends.";
    throw new GenerateError(errors.map((error) => ({ file: path, ...fromCompiler(error, remedy) })));
  }
  // The parser drops a library that it does not know, which is then a newer one than it has.
  if (parsed.errors.some(({ messageText }) => String(messageText).includes("'--lib'"))) {
    parsed.options.lib = [...(parsed.options.lib ?? []), "lib.esnext.d.ts"];
  }
  return toConfig(path, dirname(path), parsed);
}

/** The project of a folder without a tsconfig. With `whole` it holds every source file below, and otherwise none. */
export function defaultConfig(folder: string, whole: boolean): ProjectConfig {
  const json = whole ? { compilerOptions: { allowJs: true } } : { files: [] };
  return toConfig(folder, folder, ts.parseJsonConfigFileContent(json, ts.sys, folder));
}

/** Converts a compiler error to a `Diagnostic`. */
export function fromCompiler({ file, start, messageText }: ts.Diagnostic, remedy: string): Diagnostic {
  const message = ts.flattenDiagnosticMessageText(messageText, " ");
  if (!file) return { severity: "error", message, remedy };
  const { line, character } = file.getLineAndCharacterOfPosition(start ?? 0);
  return { severity: "error", file: file.fileName, line: line + 1, column: character + 1, message, remedy };
}

function toConfig(path: string, folder: string, parsed: ts.ParsedCommandLine): ProjectConfig {
  const listed = parsed.fileNames.map(canonicalPath);
  return {
    path,
    folder,
    options: parsed.options,
    files: new Set(listed.filter((file) => !isTypesPath(file))),
    typesFile: listed.find(isTypesPath),
    references: parsed.projectReferences ?? [],
    folders: Object.keys(parsed.wildcardDirectories ?? {}),
  };
}
