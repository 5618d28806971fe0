// A user cannot rewrite a library's type, so some unions that are errors in their own types are narrowed there.
import { ts } from "../../compiler.js";
import { baseTypes, mappedSource } from "../derived-types.js";
import type { Tracer } from "../origins/tracer.js";
import { isDependency, itemOf } from "../type-facts.js";
import { builtinName } from "./builtin.js";

/** Whether a library declares or computes a type, or one that it is derived from. */
export function isLibraryType(tracer: Tracer, type: ts.Type): boolean {
  const node = type.getSymbol()?.declarations?.[0];
  if (node && isDependency(node.getSourceFile()) && !tracer.isPlatform(node)) return true;
  const source = mappedSource(type);
  const sources = source ? [source] : type.isUnionOrIntersection() ? type.types : baseTypes(type);
  return sources.some((each) => isLibraryType(tracer, each));
}

/** Drops the members that JSON cannot tell from a plain one: `Date | string` is `string`, and `bigint | number` is `number`. */
export function withoutAmbiguousMembers(checker: ts.TypeChecker, members: ts.Type[]): ts.Type[] {
  return members.filter((whole) => {
    const member = itemOf(checker, whole);
    const has = (flag: ts.TypeFlags) =>
      members.some(
        (each) => checker.isArrayType(each) === (member !== whole) && itemOf(checker, each).flags & flag,
      );
    if (member.flags & ts.TypeFlags.BigInt) return !has(ts.TypeFlags.String | ts.TypeFlags.Number);
    return !(
      /^(?:Date|URL|Uint8Array)$/.test(builtinName(checker, member) ?? "") && has(ts.TypeFlags.String)
    );
  });
}

/** Drops the `Buffer` of `string | Buffer`, which is how Node spells "content", unless it is the only way to send any. */
export function withoutSpareBuffer(checker: ts.TypeChecker, members: ts.Type[]): ts.Type[] {
  const isText = (type: ts.Type) =>
    type.flags & ts.TypeFlags.String || builtinName(checker, type) === "Uint8Array";
  return members.some(isText) ? members.filter((type) => builtinName(checker, type) !== "Buffer") : members;
}
