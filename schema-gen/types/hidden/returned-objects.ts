// `return { ...user, token }` holds all of `user`, whatever the return type declares. The type of the expression
// still says which of those members are hidden.
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { definedMembers, isPrimitive } from "../type-facts.js";

/** Both types may be recursive, or a library's. Literals that people write are seldom deeper than this. */
const MAX_DEPTH = 5;

/** For each object type within `declared`, the other types that the `returned` expressions have in its place. */
export function returnedObjects(
  checker: ts.TypeChecker,
  declared: readonly ts.Type[],
  returned: readonly ts.Type[],
): ReadonlyMap<ts.Type, ReadonlySet<ts.Type>> {
  const found = new Map<ts.Type, Set<ts.Type>>();
  const objectsOf = (type: ts.Type | undefined) =>
    (type ? definedMembers(type) : []).filter(
      (each) => each.flags & ts.TypeFlags.StructuredType && !isPrimitive(each),
    );

  function match(targets: readonly ts.Type[], sources: readonly ts.Type[], depth: number): void {
    if (depth > MAX_DEPTH) return;
    for (const source of sources.filter((each) => !targets.includes(each))) {
      for (const target of targets) {
        if (targets.length > 1 && !checker.isTypeAssignableTo(source, target)) continue;
        const known = cached(found, target, () => new Set<ts.Type>());
        if (known.has(source)) continue;
        known.add(source);
        matchParts(target, source, depth + 1);
      }
    }
  }

  function matchParts(target: ts.Type, source: ts.Type, depth: number): void {
    if (checker.isArrayType(target))
      return match(objectsOf(target.getNumberIndexType()), objectsOf(source.getNumberIndexType()), depth);
    for (const property of target.getProperties().filter(({ flags }) => !(flags & ts.SymbolFlags.Method))) {
      const given = source.getProperty(property.name);
      if (given)
        match(objectsOf(checker.getTypeOfSymbol(property)), objectsOf(checker.getTypeOfSymbol(given)), depth);
    }
  }

  match(declared.flatMap(objectsOf), returned.flatMap(objectsOf), 0);
  return found;
}
