import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { isDependency } from "../type-facts.js";

const importsByFile = new WeakMap<ts.TypeChecker, WeakMap<ts.SourceFile, ts.SourceFile[]>>();

/** Whether an import of `target` in `source` would make a cycle that the program does not have at run time. */
export function wouldMakeCycle(
  checker: ts.TypeChecker,
  source: ts.SourceFile,
  target: ts.SourceFile,
): boolean {
  return loads(checker, target, source) && !loads(checker, source, target);
}

export function loads(checker: ts.TypeChecker, from: ts.SourceFile, to: ts.SourceFile): boolean {
  const known = cached(importsByFile, checker, () => new WeakMap<ts.SourceFile, ts.SourceFile[]>());
  const files = new Set([from]);
  for (const file of files) {
    for (const each of cached(known, file, () => runTimeImports(checker, file))) files.add(each);
    if (files.has(to)) return true;
  }
  return false;
}

/** The project's files that a file imports for more than their types. */
function runTimeImports(checker: ts.TypeChecker, file: ts.SourceFile): ts.SourceFile[] {
  let used: Set<string> | undefined;
  const isKept = (statement: ts.ImportDeclaration | ts.ExportDeclaration): boolean => {
    if (ts.isExportDeclaration(statement)) return !statement.isTypeOnly;
    const clause = statement.importClause;
    if (!clause || clause.isTypeOnly) return !clause;
    const { name, namedBindings: bindings } = clause;
    const locals = bindings && ts.isNamedImports(bindings) ? bindings.elements : [bindings];
    used ??= namesInExpressions(file);
    return [name, ...locals.map((each) => each?.name)].some((each) => each && used?.has(each.text));
  };
  return file.statements
    .filter((each) => ts.isImportDeclaration(each) || ts.isExportDeclaration(each))
    .flatMap((statement) => {
      const module = statement.moduleSpecifier && checker.getSymbolAtLocation(statement.moduleSpecifier);
      const target = module?.valueDeclaration?.getSourceFile();
      return target && !target.isDeclarationFile && !isDependency(target) && isKept(statement)
        ? [target]
        : [];
    });
}

function namesInExpressions(file: ts.SourceFile): Set<string> {
  const names = new Set<string>();
  function visit(node: ts.Node): void {
    if (ts.isIdentifier(node)) names.add(node.text);
    else if (!ts.isImportDeclaration(node) && !ts.isPartOfTypeNode(node)) ts.forEachChild(node, visit);
  }
  visit(file);
  return names;
}
