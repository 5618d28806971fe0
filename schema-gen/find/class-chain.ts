import { ts } from "../compiler.js";
import { constantValue, functionOf, symbolOf } from "./own-use.js";

/** The type of a class's instances. */
export function instanceType(declaration: ts.ClassLikeDeclaration, checker: ts.TypeChecker): ts.Type {
  const { symbol } = checker.getTypeAtLocation(declaration);
  return checker.getDeclaredTypeOfSymbol(symbol);
}

/** What a class extends. */
export function baseExpression({ heritageClauses }: ts.ClassLikeDeclaration): ts.Expression | undefined {
  return heritageClauses?.find(({ token }) => token === ts.SyntaxKind.ExtendsKeyword)?.types[0]?.expression;
}

/** Whether a class extends a parameter of the function that makes it. Such a class is only ever a base. */
export function isMixin(declaration: ts.ClassLikeDeclaration, checker: ts.TypeChecker): boolean {
  const base = baseExpression(declaration);
  const origin = base && constantValue(base, checker);
  const isParameter = (node: ts.Expression): boolean => {
    if (ts.isCallExpression(node))
      return node.arguments.some((each) => isParameter(constantValue(each, checker)));
    const source = symbolOf(node, checker)?.valueDeclaration;
    return source !== undefined && ts.isParameter(source);
  };
  return origin !== undefined && isParameter(origin);
}

/** A class and all that it extends, mixins included, in the order of the prototype chain. */
export function classChain(
  start: ts.ClassLikeDeclaration,
  checker: ts.TypeChecker,
): ts.ClassLikeDeclaration[] {
  const open = new Set<ts.Node>();

  const fromClass = (declaration: ts.ClassLikeDeclaration): ts.ClassLikeDeclaration[] => {
    const base = baseExpression(declaration);
    return [declaration, ...(base ? fromExpression(base) : [])];
  };

  const fromType = (type: ts.Type): ts.ClassLikeDeclaration[] => {
    if (type.isIntersection()) return type.types.flatMap(fromType);
    return type.getSymbol()?.declarations?.filter(ts.isClassLike).flatMap(fromClass) ?? [];
  };

  const fromExpression = (expression: ts.Expression): ts.ClassLikeDeclaration[] => {
    if (open.has(expression)) return [];
    open.add(expression);
    const value = constantValue(expression, checker);
    // The type of `Store<Order>`, as a mixin is given it, does not show its class.
    const node = ts.isExpressionWithTypeArguments(value) ? constantValue(value.expression, checker) : value;
    // A mixin's declared return type may be an interface that hides the class inside, so its source comes first.
    const made = ts.isCallExpression(node)
      ? classesMadeBy(functionOf(node.expression, checker), checker)
      : [];
    const given = ts.isCallExpression(node) && made.length > 0 ? node.arguments.flatMap(fromExpression) : [];
    const written = [...made.flatMap(fromClass), ...given];
    const typed = fromType(checker.getTypeAtLocation(node)).filter((each) => !written.includes(each));
    open.delete(expression);
    return [...written, ...typed];
  };

  // A class that occurs twice, as a mixin's constraint and as its argument, keeps the later position.
  const chain = fromClass(start);
  return chain.filter((declaration, index) => chain.lastIndexOf(declaration) === index);
}

function classesMadeBy(
  mixin: ts.FunctionLikeDeclaration | undefined,
  checker: ts.TypeChecker,
): ts.ClassLikeDeclaration[] {
  const body = mixin?.body;
  const returned = body && ts.isBlock(body) ? body.statements.find(ts.isReturnStatement)?.expression : body;
  if (!returned) return [];
  const value = constantValue(returned, checker);
  const declaration = ts.isClassExpression(value) ? value : symbolOf(value, checker)?.valueDeclaration;
  return declaration && ts.isClassLike(declaration) ? [declaration] : [];
}

/** The type of `member` on instances of `owner`, with the type arguments that `owner` gives its bases filled in. */
export function memberType(
  owner: ts.Type,
  member: ts.ClassElement,
  key: string,
  checker: ts.TypeChecker,
): ts.Type | undefined {
  if (owner.isIntersection()) {
    return owner.types.map((part) => memberType(part, member, key, checker)).find(Boolean);
  }
  const property = checker.getPropertyOfType(owner, key);
  const holders = new Set(property?.declarations?.map(({ parent }) => parent));
  if (property && holders.size === 1 && holders.has(member.parent)) {
    return checker.getNonNullableType(checker.getTypeOfSymbol(property));
  }
  // The checker gives the bases of a generic class only in terms of its own parameters, so the walk ends at one.
  if (!owner.isClassOrInterface()) return undefined;
  return checker
    .getBaseTypes(owner)
    .map((base) => memberType(base, member, key, checker))
    .find(Boolean);
}

/** The name of a class, for its export and for messages. */
export function className(declaration: ts.ClassLikeDeclaration): string {
  const name = ts.getNameOfDeclaration(declaration);
  return name && ts.isIdentifier(name) ? name.text : "Default";
}
