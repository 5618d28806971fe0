import { basename, resolve } from "node:path";
import { ts } from "../../schema-gen/compiler.js";
import type { InMemoryGenerator } from "../../schema-gen/in-memory.js";
import type { CachedFile, FileCache } from "../../schema-gen/project/file-cache.js";
import { generatedPathOf, isJavaScriptPath } from "../../schema-gen/project/paths.js";
import { cluesIn } from "../../schema-gen/project/text-clues.js";
import { cached } from "../../src/json/cached.js";
import { UNLINKED, type Aliases, type EmitOptions, type LinkedFile } from "../linked-file.js";
import { metadataEdits } from "./metadata-edits.js";

/** What a file's syntax shows without types. */
interface Scan {
  readonly mentionsToolcrib: boolean;
  readonly hasDecorators: boolean;
  /** Whether it is JavaScript with a `functionTool` call that is not linked. */
  readonly hasBareCall: boolean;
}

/** Every file is linked again after an edit, but only the edited one needs a new scan. */
const scans = new WeakMap<CachedFile, Scan>();

/** Runs the generator on one file, and collects what is needed to compile that file. */
export function linkFile(generator: InMemoryGenerator, files: FileCache, path: string): LinkedFile {
  const file = files.read(path);
  if (!file) return UNLINKED;
  const { mentionsToolcrib, hasDecorators, hasBareCall } = cached(scans, file, () => scan(path, file.text));
  // Other JavaScript is the output of a build, as in a workspace package. It has its schemas, and has lost its types.
  const isSource =
    !isJavaScriptPath(path) || hasDecorators || hasBareCall || isLinkedJavaScript(files, path, file.text);
  if (!isSource) return UNLINKED;

  const { edits, diagnostics, dependencies, options } = generator.link(path);
  const program = hasDecorators && options.emitDecoratorMetadata ? generator.programOf(path) : undefined;
  const source = program?.getSourceFile(path);
  return {
    edits,
    metadataEdits: program && source ? metadataEdits(source, program.getTypeChecker()) : [],
    diagnostics,
    dependencies,
    // Every bundler compiles `experimentalDecorators`, but Vite and Next.js leave standard decorators as they are.
    needsLowering: hasDecorators && (mentionsToolcrib || !options.experimentalDecorators),
    options: emitOptionsOf(options),
    aliases: aliasesOf(options),
  };
}

function scan(path: string, text: string): Scan {
  const { hasClass, mentionsToolcrib } = cluesIn(text);
  const has = (test: (node: ts.Node) => boolean): boolean => {
    const search = (node: ts.Node): boolean | undefined => test(node) || ts.forEachChild(node, search);
    return search(ts.createSourceFile(path, text, ts.ScriptTarget.Latest)) ?? false;
  };
  const hasDecorators = hasClass && has(ts.isDecorator);
  return {
    mentionsToolcrib,
    hasDecorators,
    hasBareCall: isJavaScriptPath(path) && has(isBareFunctionTool),
  };
}

/** Whether a file imports schemas that were generated for JavaScript. Those have JSDoc types, unlike compiled ones. */
function isLinkedJavaScript(files: FileCache, path: string, text: string): boolean {
  const generated = generatedPathOf(path);
  if (!text.includes(`./${basename(generated)}`)) return false;
  const schemas = files.read(generated);
  return !schemas || /^\/\*\* @type \{/m.test(schemas.text);
}

/** `functionTool(fn)` or `functionTool(fn, { … })`. */
function isBareFunctionTool(node: ts.Node): boolean {
  if (!ts.isCallExpression(node)) return false;
  const callee = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
  const [, second] = node.arguments;
  return (
    ts.isIdentifier(callee) &&
    callee.text === "functionTool" &&
    (!second || ts.isObjectLiteralExpression(second))
  );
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
