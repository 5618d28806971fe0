import { ts } from "../compiler.js";

/** Every name that the file declares or refers to, in any scope, outside the nodes in `ignored`. */
export function namesInUse(source: ts.SourceFile, ignored: ReadonlySet<ts.Node | undefined>): Set<string> {
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ignored.has(node)) return;
    if (ts.isIdentifier(node) && !isMemberName(node)) names.add(node.text);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return names;
}

function isMemberName(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isImportSpecifier(parent)) return parent.propertyName === node;
  const hasMember =
    ts.isPropertyAccessExpression(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isClassElement(parent) ||
    ts.isTypeElement(parent);
  return hasMember && parent.name === node;
}
