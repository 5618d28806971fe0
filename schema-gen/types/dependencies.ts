import { cached } from "../../src/json/cached.js";
import { ts } from "../compiler.js";

const prismaFiles = new WeakMap<ts.SourceFile, boolean>();

/** Whether Prisma generated a file, in `node_modules` or in the project. Each such file imports its runtime in one way. */
export function isPrismaClient(source: ts.SourceFile): boolean {
  const isRuntime = (node: ts.Statement) =>
    ts.isImportDeclaration(node) &&
    /^import (?:type )?\* as runtime from ["'](?:@prisma\/client|\.)\/runtime\//.test(node.getText(source));
  return cached(prismaFiles, source, () => source.statements.some(isRuntime));
}
