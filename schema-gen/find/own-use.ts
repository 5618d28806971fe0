import { ts } from "../compiler.js";
import { bare } from "../types/docs/literal-value.js";
import { ownExportName } from "../types/own-export.js";

/** A decorator that is one of toolcrib's. */
export interface OwnDecorator {
  /** The export, such as "tool". */
  readonly name: string;
  /** The call that gives it arguments. It is elsewhere if the decorator is a preset such as `const careful = tool({…})`. */
  readonly call?: ts.CallExpression;
}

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

/** The expression that `expression` comes down to, through any number of `const`s. */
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

/** The name of the toolcrib export that `expression` is, under whatever name it goes here. */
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

/** Which of toolcrib's decorators `expression` is: bare, called, or set up ahead in a `const` or a function. */
export function ownDecorator(
  expression: ts.Expression,
  checker: ts.TypeChecker,
  seen = new Set<ts.Node>(),
): OwnDecorator | undefined {
  const direct = ownName(expression, checker);
  if (direct) return { name: direct };
  const call = constantValue(expression, checker);
  if (!ts.isCallExpression(call) || seen.has(call)) return undefined;
  seen.add(call);
  const name = ownName(call.expression, checker);
  if (name) return { name, call };
  const returned = soleReturn(functionOf(call.expression, checker));
  return returned && ownDecorator(returned, checker, seen);
}

/** The function that `expression` is or names, if its source is at hand. */
export function functionOf(
  expression: ts.Expression,
  checker: ts.TypeChecker,
): ts.FunctionLikeDeclaration | undefined {
  const value = constantValue(expression, checker);
  if (ts.isArrowFunction(value) || ts.isFunctionExpression(value)) return value;
  return symbolOf(value, checker)?.declarations?.findLast(ts.isFunctionDeclaration);
}

function soleReturn(declaration: ts.FunctionLikeDeclaration | undefined): ts.Expression | undefined {
  const body = declaration?.body;
  if (!body || !ts.isBlock(body)) return body;
  return body.statements.find(ts.isReturnStatement)?.expression;
}

/** The decorators on `node`, even where the language allows none. */
export function decoratorsOf(node: ts.Node): ts.Decorator[] {
  return (node as { modifiers?: readonly ts.ModifierLike[] }).modifiers?.filter(ts.isDecorator) ?? [];
}

/** Whether `node` has a modifier such as `static`. */
export function hasModifier(node: ts.Declaration, flag: ts.ModifierFlags): boolean {
  return (ts.getCombinedModifierFlags(node) & flag) !== 0;
}
