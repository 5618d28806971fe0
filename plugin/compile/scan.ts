import { ts } from "../../schema-gen/compiler.js";
import {
  isInstalled,
  isJavaScriptPath,
  isSourcePath,
  sourcePathsOf,
} from "../../schema-gen/project/paths.js";
import { cluesIn } from "../../schema-gen/project/text-clues.js";
import { hashOf } from "../cache/hash.js";

/** What a file's syntax shows without types. */
export interface Scan {
  readonly mentionsToolcrib: boolean;
  readonly hasDecorators: boolean;
  /** Whether it is JavaScript with a `functionTool` call that is not linked. */
  readonly hasBareCall: boolean;
  /**
   * A hash of all that the generator takes from the file while the checker does not use it: what it imports, and
   * whether it may hold tools or classes. Absent if all of its text can matter, as that of a global declaration does.
   */
  readonly outline: string | undefined;
}

/** Parses a file, without resolving anything. */
export function scan(path: string, text: string): Scan {
  const clues = cluesIn(text);
  const source = ts.createSourceFile(path, text, {
    languageVersion: ts.ScriptTarget.Latest,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  });
  const has = (test: (node: ts.Node) => boolean): boolean => {
    const search = (node: ts.Node): boolean | undefined => test(node) || ts.forEachChild(node, search);
    return search(source) ?? false;
  };
  const hasDecorators = clues.hasClass && has(ts.isDecorator);
  const hasClasses = source.statements.some(ts.isClassDeclaration);
  return {
    mentionsToolcrib: clues.mentionsToolcrib,
    hasDecorators,
    hasBareCall: isJavaScriptPath(path) && has(isBareFunctionTool),
    outline:
      mayHaveOutline(path) && !clues.isGlobal && isSoundModule(source)
        ? hashOf(JSON.stringify([importsIn(text), clues, hasDecorators, hasClasses]))
        : undefined,
  };
}

/** Whether `path` is the user's own TypeScript. JavaScript, declarations and generated files are also read as text. */
export function mayHaveOutline(path: string): boolean {
  return (
    isSourcePath(path) && !isJavaScriptPath(path) && !isInstalled(path) && sourcePathsOf(path).length === 0
  );
}

function isSoundModule(source: ts.SourceFile): boolean {
  // The public way to these errors needs a program.
  const { parseDiagnostics } = source as ts.SourceFile & { parseDiagnostics: readonly ts.Diagnostic[] };
  return ts.isExternalModule(source) && parseDiagnostics.length === 0;
}

function importsIn(text: string): string[][] {
  const found = ts.preProcessFile(text, true, true);
  const lists = [found.importedFiles, found.referencedFiles, found.typeReferenceDirectives];
  return lists.map((list) => list.map(({ fileName }) => fileName));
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
