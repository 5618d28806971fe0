import { ts } from "../../compiler.js";
import type { Origin } from "../origins/origin.js";
import { signatureOrigins } from "../origins/projections.js";
import { sortTypes } from "../origins/stable-order.js";
import { findUnresolved } from "../origins/unresolved.js";
import { CustomType, NeverType, objectOf, type Model, type Property } from "../schema/model.js";
import { definedMembers, hasObjectFlag, isCallable, partsOf } from "../type-facts.js";
import { withKeyNames } from "./builtin.js";
import { narrowedBySignatures } from "./narrow.js";
import { isMapped, isOptional, namedProperties, placeOf, readProperty } from "./properties.js";
import { within, type Place, type ReadContext } from "./read-context.js";
import { MISFIT, NEVER, unresolved, unsendable, type Refusal } from "./refusals.js";
import { constraintsOf, numberKeyPattern, patternOf } from "./string-pattern.js";

/**
 * Reads an object type that a model is to send. `dataProperties` is given for a class that is built as a real
 * instance: only those are read, and the class may have methods and private members.
 */
export function readObject(
  context: ReadContext,
  type: ts.Type,
  origin: Origin,
  place: Place,
  dataProperties?: ts.Symbol[],
): Model {
  const { checker } = context;
  const refusal = dataProperties ? undefined : whyNotData(checker, type);
  if (refusal) return context.refuse(place, ...refusal);
  const loose = looseForm(checker, type);
  if (loose) return loose;

  const properties = (dataProperties ?? namedProperties(context, type, origin)).map((property) => {
    const value = checker.getTypeOfSymbol(property);
    const optional = isOptional(property, value);
    const isNever = !optional && definedMembers(value).length === 0;
    const narrowed = narrowedBySignatures(checker, type, property);
    const model =
      isNever || !narrowed
        ? context.refuse(placeOf(property, place), ...(isNever ? NEVER : MISFIT))
        : readProperty(context, property, narrowed, origin, place);
    return { name: property.name, model, required: !optional };
  });
  return withSignatures(context, type, origin, place, properties);
}

/** Whether a type is `{}`, which any value but `null` fits. An empty interface is taken at its word instead. */
export function isBraces(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (!hasObjectFlag(type, ts.ObjectFlags.Anonymous) || hasObjectFlag(type, ts.ObjectFlags.Mapped))
    return false;
  return (
    type.getProperties().length === 0 && checker.getIndexInfosOfType(type).length === 0 && !isCallable(type)
  );
}

/** `object`, `{}` and `Object` say nothing about properties. */
function looseForm(checker: ts.TypeChecker, type: ts.Type): Model | undefined {
  const structured = [{ type: "object" }, { type: "array", items: {} }];
  if (partsOf(type).every(({ flags }) => flags & ts.TypeFlags.NonPrimitive)) {
    return new CustomType(() => ({ anyOf: structured }));
  }
  if (!isBraces(checker, type) && !isGlobalObject(checker, type)) return undefined;
  if (type.getSymbol()?.declarations?.some(ts.isObjectLiteralExpression)) return objectOf([], true);
  return new CustomType(() => ({ anyOf: [...structured, { type: ["string", "number", "boolean"] }] }));
}

function isGlobalObject(checker: ts.TypeChecker, { symbol }: ts.Type): boolean {
  return (
    symbol?.name === "Object" &&
    checker.resolveName("Object", undefined, ts.SymbolFlags.Type, false) === symbol
  );
}

/** A plain object cannot stand in for a type with behaviour or private state. */
function whyNotData(checker: ts.TypeChecker, type: ts.Type): Refusal | undefined {
  if (isGlobalObject(checker, type)) return undefined;
  const name = type.getSymbol()?.name;
  if (name === "Function" && type.getProperty("apply")) return unsendable("a function");
  const then = type.getProperty("then");
  if (then && isCallable(checker.getTypeOfSymbol(then))) return unsendable("a promise");
  const isPlatformClass = (node: ts.Node) =>
    ts.isVariableDeclaration(node) &&
    node.getSourceFile().isDeclarationFile &&
    !ts.isExternalModule(node.getSourceFile());
  const remedy =
    "Take its data as a plain object, or an id, and build or look up the instance in the method.";
  for (const property of type.getProperties()) {
    const [node] = property.declarations ?? [];
    if (!node || (isMapped(property) && !(property.escapedName as string).startsWith("__@"))) continue;
    const label = ts.getNameOfDeclaration(node)?.getText() ?? property.name;
    const isHidden = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    const isMethod = ts.isMethodDeclaration(node) || ts.isMethodSignature(node);
    const trait =
      (isMethod && "methods") ||
      (ts.isAccessor(node) && ts.isClassLike(node.parent) && "accessors") ||
      ((isHidden || label.startsWith("#")) && "private members");
    if (!trait) continue;
    const kind = ts.isClassLike(node.parent) || ts.isParameter(node) ? "class" : "type";
    return [
      `is \`${checker.typeToString(type)}\`, a ${kind} with ${trait} (\`${label}\`), which a model cannot send`,
      remedy,
    ];
  }
  const isBuiltIn = (each: ts.Type): boolean =>
    each.getSymbol()?.declarations?.some(isPlatformClass) === true ||
    (each.getBaseTypes() ?? []).some(isBuiltIn);
  if (!isBuiltIn(type)) return undefined;
  return [`is \`${name}\`, a built-in class or a subclass of one, which a model cannot send`, remedy];
}

/** Adds what a type's index signatures allow beside its named properties. */
function withSignatures(
  context: ReadContext,
  type: ts.Type,
  origin: Origin,
  place: Place,
  named: Property[],
): Model {
  const { checker, tracer } = context;
  const infos = checker
    .getIndexInfosOfType(type)
    .filter(({ keyType }) => !(keyType.flags & ts.TypeFlags.ESSymbol));
  const keyTypes = infos.map(({ keyType }) => keyType);
  const text = checker.getStringType();
  const keysOf = (key: ts.Type): Origin[] => {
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

  const patterns: [string, Model][] = [];
  let others: Model | false = false;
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
