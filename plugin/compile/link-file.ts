import { basename, resolve } from "node:path";
import { ts } from "../../schema-gen/compiler.js";
import type { InMemoryGenerator } from "../../schema-gen/in-memory.js";
import type { FileCache } from "../../schema-gen/project/file-cache.js";
import { generatedPathOf, isJavaScriptPath } from "../../schema-gen/project/paths.js";
import { UNLINKED, type Aliases, type EmitOptions, type LinkedFile } from "../linked-file.js";
import { metadataEdits } from "./metadata-edits.js";
import type { RecordingFileCache } from "./recording-file-cache.js";

/** Runs the generator on one file, and collects what is needed to compile that file. */
export function linkFile(generator: InMemoryGenerator, files: RecordingFileCache, path: string): LinkedFile {
  const scan = files.scan(path);
  if (!scan || isBuildOutput(files, path)) return UNLINKED;
  const { mentionsToolcrib, hasDecorators } = scan;

  const { edits, diagnostics, usesTypes, config } = generator.link(path);
  const options = config?.options ?? {};
  const program = hasDecorators && options.emitDecoratorMetadata ? generator.programOf(path) : undefined;
  const source = program?.getSourceFile(path);
  return {
    edits,
    metadataEdits: program && source ? metadataEdits(source, program.getTypeChecker()) : [],
    diagnostics,
    usesTypes,
    typedProject: config?.typesFile && config.path,
    // Every bundler compiles `experimentalDecorators`, but Vite and Next.js leave standard decorators as they are.
    needsLowering: hasDecorators && (mentionsToolcrib || !options.experimentalDecorators),
    options: emitOptionsOf(options),
    aliases: aliasesOf(options),
  };
}

/** Whether a file is JavaScript from a build, as in a workspace package. It has its schemas, and has lost its types. */
export function isBuildOutput(files: RecordingFileCache, path: string): boolean {
  const scan = isJavaScriptPath(path) ? files.scan(path) : undefined;
  return scan !== undefined && !scan.hasDecorators && !scan.hasBareCall && !isLinkedJavaScript(files, path);
}

/** Whether a file imports schemas that were generated for JavaScript. Those have JSDoc types, unlike compiled ones. */
function isLinkedJavaScript(files: FileCache, path: string): boolean {
  const generated = generatedPathOf(path);
  if (!files.read(path)?.text.includes(`./${basename(generated)}`)) return false;
  const schemas = files.read(generated);
  return !schemas || /^\/\*\* @type \{/m.test(schemas.text);
}

function emitOptionsOf(options: ts.CompilerOptions): EmitOptions {
  const { target = ts.ScriptTarget.ES2022 } = options;
  return {
    experimentalDecorators: options.experimentalDecorators,
    emitDecoratorMetadata: options.emitDecoratorMetadata,
    // The default follows the project's target, which is not the one that the file is compiled to.
    useDefineForClassFields: options.useDefineForClassFields ?? target >= ts.ScriptTarget.ES2022,
    verbatimModuleSyntax: options.verbatimModuleSyntax,
    jsx: options.jsx,
    jsxFactory: options.jsxFactory,
    jsxFragmentFactory: options.jsxFragmentFactory,
    jsxImportSource: options.jsxImportSource,
  };
}

function aliasesOf({ paths = {}, baseUrl, pathsBasePath }: ts.CompilerOptions): Aliases {
  // The compiler sets `pathsBasePath` to the folder of the tsconfig that has the `paths`.
  const base = baseUrl ?? (pathsBasePath as string);
  const absolute = Object.entries(paths).map(([pattern, targets]) => [
    pattern,
    targets.map((each) => resolve(base, each)),
  ]);
  return { paths: Object.fromEntries(absolute) as Aliases["paths"], baseUrl };
}
