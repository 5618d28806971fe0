import { ts } from "../compiler.js";
import { constantValue, symbolOf } from "./own-use.js";

/** An option that is set. Its `value` is absent if it is only known at run time. */
export interface Option {
  readonly node: ts.Node;
  readonly value?: string | undefined;
}

/** What the decorators of a method say about it. */
export interface Mark {
  /** `"tool"` if it is one, even if it is a resource or a prompt too. */
  readonly kind: "tool" | "resource" | "prompt";
  /** The `name` option of `@tool`. */
  readonly name?: Option | undefined;
  readonly hasDescription: boolean;
  /** The URI of each `@resource`. */
  readonly uris?: readonly Option[] | undefined;
}

/** For each parameter of a function that builds a decorator, the argument that it was called with. */
export type GivenArguments = ReadonlyMap<ts.Node, ts.Expression | undefined>;

const NONE: GivenArguments = new Map();

/** Reads a text option of `@tool`, `@toolbox` or `functionTool`. Gives `undefined` if it is not set. */
export function readOption(
  options: ts.Expression | undefined,
  key: "name" | "description" | "prefix",
  checker: ts.TypeChecker,
  given = NONE,
  seen = new Set<ts.Node>(),
): Option | undefined {
  if (!options || seen.has(options)) return undefined;
  seen.add(options);
  const object = valueOf(options, checker, given);
  if (!object) return undefined;
  if (!ts.isObjectLiteralExpression(object)) return fromType(given.size > 0 ? object : options, key, checker);
  for (const property of object.properties.toReversed()) {
    if (ts.isSpreadAssignment(property)) {
      const option = readOption(property.expression, key, checker, given, seen);
      if (option) return option;
    } else if (propertyName(property.name, checker) === key) {
      if (ts.isShorthandPropertyAssignment(property)) return readText(property.name, checker, given);
      return ts.isPropertyAssignment(property)
        ? readText(property.initializer, checker, given)
        : { node: property };
    }
  }
  return undefined;
}

/** The key that a member has at run time, unless it is a symbol or is computed then. */
export function propertyName(name: ts.PropertyName, checker: ts.TypeChecker): string | undefined {
  return ts.isComputedPropertyName(name) ? textOf(name.expression, checker, NONE) : name.text;
}

/** The value of `expression`, following constants and given arguments. An argument that was left out has none. */
function valueOf(
  expression: ts.Expression,
  checker: ts.TypeChecker,
  given: GivenArguments,
): ts.Expression | undefined {
  const value = constantValue(expression, checker);
  const parameter = symbolOf(value, checker)?.valueDeclaration;
  if (!parameter || !ts.isParameter(parameter) || parameter.dotDotDotToken || !given.has(parameter))
    return value;
  const argument = given.get(parameter) ?? parameter.initializer;
  return argument && valueOf(argument, checker, new Map([...given].filter(([each]) => each !== parameter)));
}

/** Reads a text argument. Gives `undefined` if it is not set. */
export function readText(
  node: ts.Expression,
  checker: ts.TypeChecker,
  given: GivenArguments,
): Option | undefined {
  const value = valueOf(node, checker, given);
  if (!value || checker.getTypeAtLocation(value).flags & ts.TypeFlags.Undefined) return undefined;
  return { node, value: textOf(node, checker, given) };
}

function fromType(node: ts.Expression, key: string, checker: ts.TypeChecker): Option | undefined {
  const type = checker.getNonNullableType(checker.getTypeAtLocation(node));
  if (type.flags & ts.TypeFlags.Any) return { node };
  if (!(type.isUnion() ? type.types : [type]).some((member) => member.getProperty(key))) return undefined;
  const property = type.getProperty(key);
  const value = property && checker.getTypeOfSymbol(property);
  return { node, value: value?.isStringLiteral() ? value.value : undefined };
}

function textOf(
  expression: ts.Expression,
  checker: ts.TypeChecker,
  given: GivenArguments,
  depth = 0,
): string | undefined {
  const node = valueOf(expression, checker, given);
  if (!node) return undefined;
  if (ts.isStringLiteralLike(node)) return node.text;
  let parts: (string | undefined)[] | undefined;
  // Constants that are defined by each other would never end.
  const part = (inner: ts.Expression): string | undefined =>
    depth < 32 ? textOf(inner, checker, given, depth + 1) : undefined;
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken) {
    parts = [part(node.left), part(node.right)];
  } else if (ts.isTemplateExpression(node)) {
    parts = [
      node.head.text,
      ...node.templateSpans.flatMap((span) => [part(span.expression), span.literal.text]),
    ];
  }
  if (parts && !parts.includes(undefined)) return parts.join("");
  const type = checker.getTypeAtLocation(node);
  return type.isStringLiteral() ? type.value : undefined;
}
