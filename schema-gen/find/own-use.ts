import { ts } from "../compiler.js";
import { bare } from "../types/docs/literal-value.js";
import { ownExportName } from "../types/own-export.js";

/** What a name, or a member of a module or namespace, stands for. It never makes the checker infer a type. */
export function symbolOf(expression: ts.Expression, checker: ts.TypeChecker): ts.Symbol | undefined {
  const node = bare(expression);
  let symbol: ts.Symbol | undefined;
  if (ts.isIdentifier(node)) {
    symbol = ts.isShorthandPropertyAssignment(node.parent)
      ? checker.getShorthandAssignmentValueSymbol(node.parent)
      : checker.getSymbolAtLocation(node);
  } else if (ts.isPropertyAccessExpression(node)) {
    const holder = symbolOf(node.expression, checker);
    if (holder && checker.isUnknownSymbol(holder)) return holder;
    symbol = moduleMember(holder, node.name.text, checker);
  }
  return symbol && followAlias(symbol, checker);
}

function moduleMember(
  holder: ts.Symbol | undefined,
  name: string,
  checker: ts.TypeChecker,
): ts.Symbol | undefined {
  if (!holder || !(holder.flags & ts.SymbolFlags.Module)) return undefined;
  const member = checker.tryGetMemberInModuleExports(name, holder);
  return member && followAlias(member, checker);
}

function followAlias(symbol: ts.Symbol, checker: ts.TypeChecker): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

/** The value of `expression`, following any number of `const`s. */
export function constantValue(expression: ts.Expression, checker: ts.TypeChecker): ts.Expression {
  const seen = new Set<ts.Node>();
  let node = bare(expression);
  while (!seen.has(node)) {
    seen.add(node);
    const declaration = symbolOf(node, checker)?.valueDeclaration;
    if (declaration && isConst(declaration) && declaration.initializer) node = bare(declaration.initializer);
  }
  return node;
}

/** Whether `node` declares a `const`. */
export function isConst(node: ts.Node): node is ts.VariableDeclaration {
  return ts.isVariableDeclaration(node) && (ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const) !== 0;
}

/** The name of the toolcrib export that `expression` is, even if it was renamed. */
export function ownName(expression: ts.Expression, checker: ts.TypeChecker): string | undefined {
  const nameOf = (symbol: ts.Symbol | undefined): string | undefined =>
    symbol && ownExportName(symbol, checker);
  const direct = nameOf(symbolOf(expression, checker));
  if (direct) return direct;
  const symbol = symbolOf(constantValue(expression, checker), checker);
  const declaration = symbol?.valueDeclaration;
  if (!declaration || !ts.isBindingElement(declaration)) return nameOf(symbol);
  // const { tool } = toolcrib
  const holder = declaration.parent.parent;
  const key = declaration.propertyName ?? declaration.name;
  if (!isConst(holder) || !holder.initializer || !ts.isIdentifier(key)) return undefined;
  return nameOf(moduleMember(symbolOf(holder.initializer, checker), key.text, checker));
}

/** The function that `expression` is or names, if its source is in the program. */
export function functionOf(
  expression: ts.Expression,
  checker: ts.TypeChecker,
): ts.FunctionLikeDeclaration | undefined {
  const value = constantValue(expression, checker);
  if (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) return value;
  return symbolOf(value, checker)?.declarations?.findLast(ts.isFunctionDeclaration);
}

/** The decorators on `node`, even where the language allows none. */
export function decoratorsOf(node: ts.Node): ts.Decorator[] {
  return (node as { modifiers?: readonly ts.ModifierLike[] }).modifiers?.filter(ts.isDecorator) ?? [];
}

/** Whether `node` has a modifier such as `static`. */
export function hasModifier(node: ts.Declaration, flag: ts.ModifierFlags): boolean {
  return (ts.getCombinedModifierFlags(node) & flag) !== 0;
}
