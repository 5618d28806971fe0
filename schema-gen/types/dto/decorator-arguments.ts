import type { Json } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import { bare, literalValue } from "../docs/literal-value.js";
import { literalOf, symbolAt } from "../type-facts.js";

/** An expression, or the initializer of the `const` that it names. */
export function constantOf(expression: ts.Expression, checker: ts.TypeChecker, depth = 0): ts.Expression {
  const node = bare(expression);
  const declaration = ts.isIdentifier(node) ? symbolAt(node, checker)?.valueDeclaration : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || !declaration.initializer || depth > 32)
    return node;
  const isConst = ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const;
  return isConst ? constantOf(declaration.initializer, checker, depth + 1) : node;
}

/** The properties of an options argument. An absent one has none. Gives `undefined` if they are not known. */
export function optionsOf(
  argument: ts.Expression | undefined,
  checker: ts.TypeChecker,
): Map<string, ts.Expression> | undefined {
  const options = new Map<string, ts.Expression>();
  const node = argument && constantOf(argument, checker);
  if (!node || node.getText() === "undefined") return options;
  if (!ts.isObjectLiteralExpression(node)) return undefined;
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      const spread = optionsOf(property.expression, checker);
      if (!spread) return undefined;
      for (const [name, value] of spread) options.set(name, value);
      continue;
    }
    if (!property.name || ts.isComputedPropertyName(property.name)) return undefined;
    // For a shorthand property or a method, the name is used: it has the value's type.
    options.set(
      property.name.text,
      ts.isPropertyAssignment(property) ? property.initializer : (property.name as ts.Expression),
    );
  }
  return options;
}

/** The value of an argument, if it is known without running any code. */
export function valueOf(argument: ts.Expression | undefined, checker: ts.TypeChecker): Json | undefined {
  const node = argument && constantOf(argument, checker);
  if (!node || !ts.isBinaryExpression(node)) return node && literalValue(node, checker);
  const [left, right] = [node.left, node.right].map((side) => valueOf(side, checker));
  const operator = node.operatorToken.getText();
  if (typeof left === "string" && typeof right === "string" && operator === "+") return left + right;
  return typeof left === "number" && typeof right === "number" && operator === "*" ? left * right : undefined;
}

/** The values of a list, an enum, a constant object or `Object.values()` of one, if all are known. */
export function valuesOf(argument: ts.Expression | undefined, checker: ts.TypeChecker): Json[] | undefined {
  const node = argument && constantOf(argument, checker);
  if (!node) return undefined;
  // Swagger also takes an enum as `() => Role`.
  if (ts.isArrowFunction(node)) return ts.isBlock(node.body) ? undefined : valuesOf(node.body, checker);
  if (ts.isCallExpression(node)) {
    return node.expression.getText() === "Object.values" ? valuesOf(node.arguments[0], checker) : undefined;
  }
  const values = ts.isArrayLiteralExpression(node)
    ? node.elements.map((element) => valueOf(element, checker))
    : checker
        .getTypeAtLocation(node)
        .getProperties()
        .map((member) => literalOf(checker.getTypeOfSymbol(member)));
  return values.length > 0 && values.every((value) => value !== undefined) ? values : undefined;
}
