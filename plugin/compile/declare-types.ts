import { typesFileText } from "../../schema-gen/callers/texts.js";
import { TYPES_FILE } from "../../schema-gen/callers/types-file.js";
import { diagnosticsOfError, sortedUnique } from "../../schema-gen/collect-diagnostics.js";
import { isError, type Diagnostic } from "../../schema-gen/diagnostic.js";
import type { InMemoryGenerator } from "../../schema-gen/in-memory.js";
import { canonicalPath } from "../../schema-gen/project/paths.js";
import type { ProjectConfig } from "../../schema-gen/project/project-config.js";
import { isBuildOutput } from "./link-file.js";
import type { RecordingFileCache } from "./recording-file-cache.js";

/** What the types files of a tsconfig and its references should hold. It is plain data, to be cached on disk. */
export interface DeclaredTypes {
  readonly files: readonly TypesFile[];
  /** How many tools they declare. */
  readonly tools: number;
  readonly diagnostics: readonly Diagnostic[];
}

/** The types file of one tsconfig. */
export interface TypesFile {
  readonly path: string;
  readonly text: string;
  /** Whether the tsconfig lists it now, or would once it exists. */
  readonly listing: "listed" | "once written" | "never";
}

/** Declares the tools that each project can import: its own, and those of workspace packages in source form. */
export function declareTypes(
  generator: InMemoryGenerator,
  cache: RecordingFileCache,
  tsconfig: string,
): DeclaredTypes {
  let projects: Map<ProjectConfig, string[]>;
  try {
    projects = generator.projectsOf(tsconfig);
  } catch (error) {
    return { files: [], tools: 0, diagnostics: diagnosticsOfError(error, tsconfig) };
  }
  const paths = new Set([...projects.values()].flat().filter((path) => !isBuildOutput(cache, path)));
  const modules = new Map([...paths].map((path) => [path, generator.link(path)]));

  const files = new Map<string, TypesFile>();
  for (const [config, suspects] of projects) {
    const own = new Map(suspects.map((path) => [path, modules.get(path)?.typed ?? []]));
    const isWanted = config.typesFile ?? (projects.size === 1 || [...own.values()].flat().length > 0);
    const path = config.typesFile ?? `${mainFolderOf(config)}/${TYPES_FILE}`;
    const listing = config.typesFile ? "listed" : config.folders.length > 0 ? "once written" : "never";
    if (isWanted && !files.has(path)) files.set(path, { path, text: typesFileText(path, own), listing });
  }

  const typed = [...modules.values()].flatMap((module) => module.typed);
  const errors = [...modules.values()].flatMap(({ diagnostics }) => diagnostics).filter(isError);
  const tools = typed.flatMap(({ entry, warning }) => (warning ? [] : entry.tools));
  return {
    files: [...files.values()],
    tools: tools.filter(({ isTool }) => isTool !== false).length,
    diagnostics: sortedUnique([...errors, ...typed.flatMap(({ warning }) => warning ?? [])]),
  };
}

/** The folder of the tsconfig if it includes that, and otherwise the included folder with the most files. */
function mainFolderOf({ folder, folders, files }: ProjectConfig): string {
  const count = (each: string): number => [...files].filter((file) => file.startsWith(`${each}/`)).length;
  const included = folders.map(canonicalPath);
  if (included.includes(folder)) return folder;
  return included.sort((a, b) => count(b) - count(a))[0] ?? folder;
}
