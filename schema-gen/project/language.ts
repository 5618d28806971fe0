import { ts } from "../compiler.js";
import { isJavaScriptPath } from "./paths.js";

/** What a source file is written in, and so its generated file. "javascript" is an ES module. */
export type Language = "typescript" | "javascript" | "commonjs";

/** The language of a file. JavaScript without `import` and `export` statements is CommonJS. */
export function languageOf(source: ts.SourceFile): Language {
  if (!isJavaScriptPath(source.fileName)) return "typescript";
  const isModuleSyntax = (statement: ts.Statement): boolean =>
    ts.isImportDeclaration(statement) ||
    ts.isExportDeclaration(statement) ||
    ts.isExportAssignment(statement) ||
    (ts.canHaveModifiers(statement) &&
      !!ts.getModifiers(statement)?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword));
  return source.statements.some(isModuleSyntax) ? "javascript" : "commonjs";
}
