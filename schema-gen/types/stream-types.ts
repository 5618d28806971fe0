// The types of what a stream or a collection holds.
import { ts } from "../compiler.js";
import { awaited, returnedTypes } from "./result-types.js";
import { definedMembers, isAnyOrUnknown, isPrimitive, literalOf, membersOf, partsOf } from "./type-facts.js";

/**
 * The types of the items that a stream is drained into, or `undefined` if `type` is no stream. A generator's
 * return value is one more item. `declaration` is the function that returns the stream.
 */
export function streamItems(
  checker: ts.TypeChecker,
  type: ts.Type,
  declaration: ts.SignatureDeclaration,
): ts.Type[] | undefined {
  if (isPrimitive(type) || isPage(checker, type)) return undefined;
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

/** Whether a stream of `item` may be drained into text, JSON or media, and not into an array. */
export function mayBeText(stream: ts.Type, item: ts.Type): boolean {
  const joinsStrings = stream.getProperty("getReader") ?? stream.getProperty("pipe");
  const isChunk = (part: ts.Type) =>
    isAnyOrUnknown(part) ||
    /^(?:Uint8Array|Buffer)$/.test(part.getSymbol()?.name ?? "") ||
    (joinsStrings !== undefined && (part.flags & ts.TypeFlags.StringLike) !== 0);
  return definedMembers(item).flatMap(partsOf).some(isChunk);
}

/** Whether the values of a type are streams, responses or blobs, which JSON cannot hold. */
export function isStreamOrBody(checker: ts.TypeChecker, type: ts.Type): boolean {
  const isIterable = iteratedTypes(checker, type, "asyncIterator") !== undefined && !isPage(checker, type);
  const has = (name: string) => resultOf(checker, type.getProperty(name)) !== undefined;
  // The second is Nest's `StreamableFile`.
  const isBody = has("arrayBuffer") || (has("getStream") && has("getHeaders"));
  return isIterable || isBody || (readerItem(checker, type) ?? observedItem(checker, type)) !== undefined;
}

/** Whether a type is one page of an SDK's list. It may be async-iterable, but the dispatcher returns it as data. */
function isPage(checker: ts.TypeChecker, type: ts.Type): boolean {
  const has = (name: string) => type.getProperty(name) !== undefined;
  if (has("pipe") || has("getReader") || has("subscribe")) return false;
  const data = typeOf(checker, type.getProperty("data"));
  return has("hasNextPage") || has("toJSON") || (data !== undefined && checker.isArrayLikeType(data));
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
