// The types of what a function returns, and of what a stream or collection holds.
import { ts } from "../compiler.js";
import {
  definedMembers,
  hasObjectFlag,
  isAnyOrUnknown,
  isPrimitive,
  literalOf,
  membersOf,
  partsOf,
} from "./type-facts.js";

/**
 * The types that a call may give, once awaited. The `return` expressions count too where the declared type is `any`,
 * `unknown`, `object` or a record of those, or is inferred: inference reduces `User | { id: number }` to the latter.
 */
export function resultTypes(checker: ts.TypeChecker, signature: ts.Signature): ts.Type[] {
  const declared = awaited(checker, signature.getReturnType());
  const { declaration } = signature;
  if (!declaration || (declaration as ts.FunctionLikeDeclaration).asteriskToken) return [declared];
  if (definedMembers(declared).every((type) => saysNothing(checker, type))) {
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
function returnedTypes(checker: ts.TypeChecker, declaration: ts.Node | undefined): ts.Type[] {
  const { body } = (declaration ?? {}) as { body?: ts.Node };
  if (!body) return [];
  const expressions = ts.isBlock(body) ? [] : [body];
  const visit = (node: ts.Node): void => {
    if (ts.isReturnStatement(node) && node.expression) expressions.push(node.expression);
    if (!ts.isFunctionLike(node)) ts.forEachChild(node, visit);
  };
  ts.forEachChild(body, visit);
  return expressions.map((expression) => awaited(checker, checker.getTypeAtLocation(expression)));
}

/** The type that `await` gives. */
export function awaited(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  return (type.flags & ts.TypeFlags.StructuredType && checker.getAwaitedType(type)) || type;
}

/**
 * The types of the items that a stream is drained into, or `undefined` if `type` is no stream. A generator's
 * return value is one more item. `declaration` is the function that returns the stream.
 */
export function streamItems(
  checker: ts.TypeChecker,
  type: ts.Type,
  declaration: ts.SignatureDeclaration,
): ts.Type[] | undefined {
  if (isPrimitive(type)) return undefined;
  const iterated = iteratedTypes(checker, type, "asyncIterator");
  if (!iterated) {
    const item = readerItem(checker, type) ?? observedItem(checker, type);
    return item && [item];
  }
  // `AsyncGenerator<T>` declares the return value as `any`, so only the body tells whether there is one.
  const isGenerator = (declaration as ts.FunctionLikeDeclaration).asteriskToken !== undefined;
  const last = iterated.returned.flatMap((each) => {
    if (!isAnyOrUnknown(each)) return [each];
    return isGenerator ? returnedTypes(checker, declaration) : [];
  });
  return [...iterated.items, ...last.flatMap(definedMembers)];
}

/** The types of the items of an array, a set, a map (its entries) or any other iterable. */
export function iterableItems(checker: ts.TypeChecker, type: ts.Type): ts.Type[] | undefined {
  const element = checker.isArrayType(type) ? type.getNumberIndexType() : undefined;
  return element ? [element] : iteratedTypes(checker, type, "iterator")?.items;
}

/** Whether a type is a chunk of a byte stream. */
export function isBytes(type: ts.Type): boolean {
  return partsOf(type).some((part) =>
    /^(?:Uint8Array|Buffer|ArrayBuffer)$/.test(part.getSymbol()?.name ?? ""),
  );
}

function iteratedTypes(checker: ts.TypeChecker, type: ts.Type, symbol: "iterator" | "asyncIterator") {
  const method = type
    .getProperties()
    .find(({ escapedName }) => (escapedName as string).startsWith(`__@${symbol}@`));
  const iterator = resultOf(checker, method);
  return iterator && stepTypes(checker, resultOf(checker, iterator.getProperty("next")));
}

/** Splits `{ done: false, value: T } | { done: true, value: R }` into `T` and `R`. */
function stepTypes(checker: ts.TypeChecker, step: ts.Type | undefined) {
  const items: ts.Type[] = [];
  const returned: ts.Type[] = [];
  for (const member of step ? membersOf(step) : []) {
    const [done, value] = ["done", "value"].map((name) => typeOf(checker, member.getProperty(name)));
    (done && literalOf(done) === true ? returned : items).push(value ?? checker.getUnknownType());
  }
  return { items, returned };
}

/** A `ReadableStream` is only declared to be iterable with the `dom.asynciterable` library. */
function readerItem(checker: ts.TypeChecker, type: ts.Type): ts.Type | undefined {
  if (type.getSymbol()?.name !== "ReadableStream" || !type.getProperty("getReader")) return undefined;
  return checker.getTypeArguments(type as ts.TypeReference)[0];
}

/** The `T` of an Observable, from `subscribe({ next(value: T) })`. */
function observedItem(checker: ts.TypeChecker, type: ts.Type): ts.Type | undefined {
  const firstParameters = (callee: ts.Type | undefined) =>
    (callee?.getNonNullableType().getCallSignatures() ?? []).flatMap(
      ({ parameters }) => typeOf(checker, parameters[0]) ?? [],
    );
  return firstParameters(typeOf(checker, type.getProperty("subscribe")))
    .flatMap(definedMembers)
    .flatMap((observer) => firstParameters(typeOf(checker, observer.getProperty("next"))))[0];
}

function resultOf(checker: ts.TypeChecker, method: ts.Symbol | undefined): ts.Type | undefined {
  const result = typeOf(checker, method)?.getCallSignatures()[0]?.getReturnType();
  return result && awaited(checker, result);
}

function typeOf(checker: ts.TypeChecker, symbol: ts.Symbol | undefined): ts.Type | undefined {
  return symbol && checker.getTypeOfSymbol(symbol);
}
