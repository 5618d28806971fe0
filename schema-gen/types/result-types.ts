import { ts } from "../compiler.js";
import { ownExportName } from "./own-export.js";
import { definedMembers, hasObjectFlag, isAnyOrUnknown } from "./type-facts.js";

/**
 * The types that a call may give, once awaited. The `return` expressions count too where the declared type is `any`,
 * `unknown`, `object` or a record of those, or is inferred: inference reduces `User | { id: number }` to the latter.
 */
export function resultTypes(checker: ts.TypeChecker, signature: ts.Signature): ts.Type[] {
  const declared = awaited(checker, signature.getReturnType());
  const { declaration } = signature;
  if (!declaration || (declaration as ts.FunctionLikeDeclaration).asteriskToken) return [declared];
  const members = definedMembers(declared);
  if (members.length > 0 && members.every((type) => saysNothing(checker, type))) {
    return [declared, ...returnedTypes(checker, declaration)];
  }
  if (declaration.type) return [declared];
  const isLiteral = (type: ts.Type) =>
    hasObjectFlag(type, ts.ObjectFlags.ObjectLiteral | ts.ObjectFlags.ArrayLiteral);
  const returned = returnedTypes(checker, declaration).flatMap(definedMembers);
  return [declared, ...returned.filter((type) => !isLiteral(type))];
}

function saysNothing(checker: ts.TypeChecker, type: ts.Type): boolean {
  const element = checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
  const held = element ?? (type.getProperties().length === 0 ? type.getStringIndexType() : undefined) ?? type;
  return isAnyOrUnknown(held) || (held.flags & ts.TypeFlags.NonPrimitive) !== 0;
}

/** The types of the `return` expressions in a function's own body. */
export function returnedTypes(checker: ts.TypeChecker, declaration: ts.Node | undefined): ts.Type[] {
  const { body } = (declaration ?? {}) as { body?: ts.Node };
  if (!body) return [];
  const expressions: ts.Node[] = ts.isBlock(body) ? [] : [body];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) expressions.push(node.expression);
    if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
  };
  ts.forEachChild(body, visit);
  return expressions
    .flatMap(branchesOf)
    .map((expression) => awaited(checker, checker.getTypeAtLocation(expression)));
}

/** The dispatcher takes the value out of a `ToolResult<T>`, so that stands for `T`. Other types stay as they are. */
export function unwrapToolResult(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  const ok = type.getProperty("ok");
  if (!ok || ownExportName(ok, checker) === undefined) return [type];
  const value = type.getProperty("value");
  return value ? definedMembers(checker.getTypeOfSymbol(value)) : [];
}

/** The type that `await` gives. */
export function awaited(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  return (type.flags & ts.TypeFlags.StructuredType && checker.getAwaitedType(type)) || type;
}

/** The `{}` that a type was inferred from, if that stands for "nothing". In `const all = {}` it is there to be filled. */
export function emptyLiteralOf(type: ts.Type): ts.Node | undefined {
  const node = type.getSymbol()?.declarations?.find(ts.isObjectLiteralExpression);
  if (node?.properties.length !== 0) return undefined;
  return ts.isReturnStatement(node.parent) || branchesOf(node.parent).includes(node) ? node : undefined;
}

/** A type, and those that it has absorbed: inference reduces `user ?? {}` to `{}`. */
export function withAlternatives(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  const literal = emptyLiteralOf(type);
  if (!literal) return [type];
  const whole = ts.findAncestor(literal, ({ parent }) => !branchesOf(parent).includes(literal));
  return branchesOf(whole ?? literal).flatMap((each) => definedMembers(checker.getTypeAtLocation(each)));
}

/** The values that `a ? b : c`, `a ?? b` or `a || b` may have. Any other expression has only its own. */
function branchesOf(node: ts.Node): ts.Node[] {
  if (ts.isParenthesizedExpression(node)) return branchesOf(node.expression);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(branchesOf);
  const isFallback = ts.isBinaryExpression(node) && ["??", "||"].includes(node.operatorToken.getText());
  return isFallback ? [node.left, node.right].flatMap(branchesOf) : [node];
}
