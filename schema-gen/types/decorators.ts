import { ts } from "../compiler.js";
import { bare } from "./docs/literal-value.js";
import { symbolAt } from "./type-facts.js";

/** One use of a decorator, resolved through imports, re-exports and `const` aliases. */
export interface Decorator {
  readonly node: ts.Node;
  /** The name that it was declared with, whatever it was imported as. */
  readonly name: string;
  readonly args: readonly ts.Expression[];
  readonly declaration: ts.Declaration | undefined;
  /** The installed package that declares it. */
  readonly library: string | undefined;
}

/** The decorators on a declaration, in source order. */
export function resolvedDecorators(node: ts.Node, checker: ts.TypeChecker): Decorator[] {
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  return decorators.map(({ expression }) => resolveDecorator(expression, checker));
}

/** A decorator after all that its source calls, so that a wrapper of the user's shows what it is made of. */
export function withWrapped(
  decorator: Decorator,
  checker: ts.TypeChecker,
  seen = new Set<ts.Node>(),
): Decorator[] {
  const { declaration } = decorator;
  const wrapped: Decorator[] = [];
  const search = (node: ts.Node): void => {
    if (ts.isCallExpression(node))
      wrapped.push(...withWrapped(resolveDecorator(node, checker), checker, seen));
    ts.forEachChild(node, search);
  };
  if (declaration && !seen.has(declaration) && seen.add(declaration)) search(declaration);
  return [...wrapped, decorator];
}

/** Resolves `Name` or `Name(args)`. */
export function resolveDecorator(expression: ts.Expression, checker: ts.TypeChecker): Decorator {
  const node = bare(expression);
  const callee = ts.isCallExpression(node) ? node.expression : node;
  const symbol = originalSymbol(callee, checker);
  const declaration = symbol?.valueDeclaration ?? symbol?.declarations?.[0];
  const declaredName = declaration && ts.getNameOfDeclaration(declaration)?.getText();
  return {
    node,
    name: declaredName ?? (ts.isPropertyAccessExpression(callee) ? callee.name : callee).getText(),
    args: ts.isCallExpression(node) ? node.arguments : [],
    declaration,
    library: declaration && libraryOf(declaration),
  };
}

/** The name of the installed package that holds `node`. */
export function libraryOf(node: ts.Node): string | undefined {
  return /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(node.getSourceFile().fileName)?.[1];
}

function originalSymbol(name: ts.Node, checker: ts.TypeChecker): ts.Symbol | undefined {
  const symbol = symbolAt(name, checker);
  const declaration = symbol?.valueDeclaration ?? symbol?.declarations?.[0];
  if (!declaration) return symbol;
  const value = ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const isAlias = value
    ? ts.isIdentifier(value) || ts.isPropertyAccessExpression(value)
    : ts.isBindingElement(declaration);
  return (isAlias && checker.getTypeAtLocation(name).getSymbol()) || symbol;
}
