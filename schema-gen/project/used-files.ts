// The checker reaches into a module only by resolving an import of it, and then asks the program for that file.
// So the files that it asked for, and those with global declarations, are all that its answers depend on.
import { ts } from "../compiler.js";

let isPeeking = false;

/** Calls `onUse` for each file that the checker, or anyone else, asks `program` for. */
export function reportUsedFiles(program: ts.Program, onUse: (path: string) => void): void {
  const { getSourceFile } = program;
  program.getSourceFile = (path) => {
    const source = getSourceFile(path);
    if (source && !isPeeking) onUse(source.fileName);
    return source;
  };
}

/** Runs `look` without counting files as used. It may only ask what a file imports, and whether it parses. */
export function peek<T>(look: () => T): T {
  isPeeking = true;
  try {
    return look();
  } finally {
    isPeeking = false;
  }
}

/** The top-level classes of `root` and of the source files that it imports, directly or not. */
export function importedClasses(checker: ts.TypeChecker, root: ts.SourceFile): ts.ClassDeclaration[] {
  const files = new Set([root]);
  for (const { statements } of files) {
    for (const node of statements) {
      const from = (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier;
      const target = from && peek(() => checker.getSymbolAtLocation(from))?.valueDeclaration;
      if (!target || !ts.isSourceFile(target) || target.isDeclarationFile || files.has(target)) continue;
      files.add(target);
      // Resolving it again counts it as used.
      if (target.statements.some(ts.isClassDeclaration)) checker.getSymbolAtLocation(from);
    }
  }
  return [...files].flatMap(({ statements }) => statements.filter(ts.isClassDeclaration));
}
