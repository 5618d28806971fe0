import { setOwn, type Json, type JsonObject } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import { literalOf, symbolAt } from "../type-facts.js";

/** An expression without the parentheses and type assertions around it. */
export function bare(expression: ts.Expression): ts.Expression {
  const wrapped =
    ts.isParenthesizedExpression(expression) ||
    ts.isAssertionExpression(expression) ||
    ts.isSatisfiesExpression(expression) ||
    ts.isNonNullExpression(expression);
  return wrapped ? bare(expression.expression) : expression;
}

/** The JSON form of a default value, if it is certain without running any code. */
export function literalValue(
  expression: ts.Expression,
  checker: ts.TypeChecker,
  depth = 0,
): Json | undefined {
  const node = bare(expression);
  if (depth > 32) return undefined;
  if (node.kind === ts.SyntaxKind.NullKeyword) return null;
  if (ts.isArrayLiteralExpression(node)) {
    const items = node.elements.map((element) => literalValue(element, checker, depth + 1));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  if (ts.isObjectLiteralExpression(node)) return objectValue(node, checker, depth + 1);
  if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) {
    const declaration = symbolAt(node, checker)?.valueDeclaration;
    if (declaration && ts.isVariableDeclaration(declaration)) {
      if (!(ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const)) return undefined;
      // A constant object is not copied as a default: it may be mutated, or compared by identity.
      const value = declaration.initializer && literalValue(declaration.initializer, checker, depth + 1);
      if (value !== undefined) return typeof value === "object" && value !== null ? undefined : value;
    }
  } else if (!isLiteralSyntax(node)) return undefined;
  const type = checker.getTypeAtLocation(node);
  if (type.flags & ts.TypeFlags.BigIntLiteral) return digitsOf(type);
  const value = literalOf(type);
  return typeof value === "number" && !Number.isFinite(value) ? undefined : value;
}

/** The digits of a `bigint` literal type. */
export function digitsOf(type: ts.Type): string {
  const { negative, base10Value } = (type as ts.BigIntLiteralType).value;
  return `${negative ? "-" : ""}${base10Value}`;
}

function isLiteralSyntax(node: ts.Expression): boolean {
  if (ts.isPrefixUnaryExpression(node)) return ts.isLiteralExpression(node.operand);
  const { TrueKeyword, FalseKeyword } = ts.SyntaxKind;
  return ts.isLiteralExpression(node) || node.kind === TrueKeyword || node.kind === FalseKeyword;
}

function objectValue(node: ts.ObjectLiteralExpression, checker: ts.TypeChecker, depth: number) {
  const object: JsonObject = {};
  for (const property of node.properties) {
    if (!ts.isPropertyAssignment(property) || ts.isComputedPropertyName(property.name)) return undefined;
    const value = literalValue(property.initializer, checker, depth);
    if (value === undefined) return undefined;
    setOwn(object, property.name.text, value);
  }
  return object;
}
