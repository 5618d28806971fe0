// A name that fails to resolve does not always show in the type: `interface A extends Missing` just has fewer
// properties, and `keyof Missing` is any key. So the syntax is searched as well.
import { ts } from "../../compiler.js";
import { isDependency, isErrorType, symbolAt } from "../type-facts.js";
import { basesOf, referenceName } from "./origin.js";

const cache = new WeakMap<ts.TypeChecker, WeakMap<ts.Node, ts.Node | undefined>>();

/** The first name that does not resolve in a type node, or in the aliases and base types that it uses. */
export function findUnresolved(root: ts.Node | undefined, checker: ts.TypeChecker): ts.Node | undefined {
  if (!root) return undefined;
  const known = cache.get(checker) ?? new WeakMap<ts.Node, ts.Node | undefined>();
  cache.set(checker, known);
  if (!known.has(root)) known.set(root, search(root, checker, new Set()));
  return known.get(root);
}

/** The first name that does not resolve among the base types of a class or interface. */
export function findUnresolvedBase(
  symbol: ts.Symbol | undefined,
  checker: ts.TypeChecker,
): ts.Node | undefined {
  const bases = (symbol?.declarations ?? []).flatMap(basesOf);
  return bases.map((base) => findUnresolved(base, checker)).find(Boolean);
}

function search(node: ts.Node, checker: ts.TypeChecker, seen: Set<ts.Symbol>): ts.Node | undefined {
  // Members are searched when they are read, so that `Omit` can leave a broken one out.
  if (ts.isTypeLiteralNode(node) || ts.isFunctionLike(node)) return undefined;
  const next = (child: ts.Node) => search(child, checker, seen);
  const isValue = ts.isIdentifier(node) && ts.isSpreadAssignment(node.parent);
  const name = ts.isTypeQueryNode(node) ? node.exprName : isValue ? node : referenceName(node);
  if (!name || ts.isConstTypeReference(node)) return ts.forEachChild(node, next);
  const symbol = symbolAt(name, checker);
  if (!symbol?.declarations?.length || isShorthandModule(symbol)) {
    const isCall = ts.isExpressionWithTypeArguments(node) && ts.isCallExpression(name);
    if (
      isErrorType(checker.getTypeAtLocation(node)) ||
      (symbol && !isCall && checker.isUnknownSymbol(symbol))
    ) {
      return name;
    }
  }
  const inArguments = ts.forEachChild(node, next);
  if (inArguments || !symbol || seen.has(symbol)) return inArguments;
  seen.add(symbol);
  for (const declaration of symbol.declarations ?? []) {
    const found = sourcesOf(declaration).map(next).find(Boolean);
    if (found) return found;
  }
  return undefined;
}

function isShorthandModule({ valueDeclaration }: ts.Symbol): boolean {
  return valueDeclaration !== undefined && ts.isModuleDeclaration(valueDeclaration) && !valueDeclaration.body;
}

/** The nodes that a declaration's type is computed from. */
function sourcesOf(declaration: ts.Declaration): ts.Node[] {
  if (ts.isTypeAliasDeclaration(declaration)) {
    // A library's utility type may name a platform type that this project lacks, in a branch that is never taken.
    return declaration.typeParameters && isDependency(declaration.getSourceFile()) ? [] : [declaration.type];
  }
  if (!ts.isVariableDeclaration(declaration)) return basesOf(declaration);
  const source = declaration.type ?? declaration.initializer;
  return source ? [source] : [];
}
