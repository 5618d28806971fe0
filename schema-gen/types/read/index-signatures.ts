import { ts } from "../../compiler.js";
import type { TypeSyntax } from "../origins/origin.js";
import { signatureOrigins } from "../origins/projections.js";
import { sortTypes } from "../origins/stable-order.js";
import { findUnresolved } from "../origins/unresolved.js";
import { CustomType, NeverType, objectOf, type SchemaNode, type Property } from "../schema/model.js";
import { definedMembers, partsOf } from "../type-facts.js";
import { withKeyNames } from "./builtin.js";
import { within, type Place, type ReadContext } from "./read-context.js";
import { unresolved } from "./refusals.js";
import { constraintsOf, numberKeyPattern, patternOf } from "./string-pattern.js";

/** The model of an object with the `named` properties, and whatever its index signatures allow. */
export function withSignatures(
  context: ReadContext,
  type: ts.Type,
  origin: TypeSyntax,
  place: Place,
  named: Property[],
): SchemaNode {
  const { checker, tracer } = context;
  const infos = checker
    .getIndexInfosOfType(type)
    .filter(({ keyType }) => !(keyType.flags & ts.TypeFlags.ESSymbol));
  const keyTypes = infos.map(({ keyType }) => keyType);
  const text = checker.getStringType();
  const keysOf = (key: ts.Type): TypeSyntax[] => {
    // The checker folds `Email | "all"` into `string`, so the literal has no signature of its own.
    const isOwn = (each: ts.Type) => each === key || (key === text && checker.isTypeAssignableTo(each, text));
    const written = signatureOrigins(tracer, [origin], key, "key") ?? [];
    return written.filter((each) => !each.type || definedMembers(each.type).some(isOwn));
  };
  const signatures = sortTypes(checker, keyTypes).flatMap((key) => {
    const info = infos.find(({ keyType }) => keyType === key);
    // In `Record<string | number, T>` the string keys cover the others, unless tags limit them.
    const isCovered =
      !info?.declaration &&
      key !== text &&
      info?.type === type.getStringIndexType() &&
      constraintsOf(keysOf(text)).length === 0;
    if (!info || isCovered) return [];
    const here = within(place, "[key]");
    const missing = findUnresolved(info.declaration?.type, checker);
    const values = missing
      ? context.refuse(here, ...unresolved(missing))
      : context.read(info.type, signatureOrigins(tracer, [origin], key, "value"), here);
    const isNumber = partsOf(key).some(({ flags }) => flags & ts.TypeFlags.Number);
    return [{ key, keys: keysOf(key), values, isNumber }];
  });
  const [only] = signatures;
  if (!only || signatures.every(({ values }) => values instanceof NeverType)) return objectOf(named, false);
  if (signatures.length === 1 && !only.isNumber) {
    const names = named.map((property) => property.name);
    return withKeyNames(context, objectOf(named, only.values), only.key, only.keys, place, names);
  }

  const patterns: [string, SchemaNode][] = [];
  let others: SchemaNode | false = false;
  for (const { key, keys, values, isNumber } of signatures) {
    const isFree = partsOf(key).some(({ flags }) => flags & ts.TypeFlags.String);
    const pattern = isNumber ? numberKeyPattern(keys) : patternOf(tracer, key, keys[0] ?? origin);
    if ((!isNumber && constraintsOf(keys).length > 0) || (isFree ? others : pattern === undefined)) {
      const cause = "has keys that cannot be turned into exact patterns";
      return context.refuse(
        place,
        cause,
        "Use one index signature, keyed by an alias of `string` with a `@pattern`.",
      );
    }
    if (isFree) others = values;
    else patterns.push([pattern ?? "", values]);
  }
  return new CustomType((format) => ({
    ...format(objectOf(named, others)),
    patternProperties: Object.fromEntries(patterns.map(([pattern, values]) => [pattern, format(values)])),
  }));
}
