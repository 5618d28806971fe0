import type { ResultRule } from "../../../src/arguments/result-plan.js";
import { ts } from "../../compiler.js";
import { spreadSources } from "../derived-types.js";
import { hiddenMembers, visibleProperties, type Reason } from "../hidden/members.js";
import { escaped } from "../read/string-pattern.js";
import { resultTypes } from "../result-types.js";
import { iterableItems } from "../stream-types.js";
import { definedMembers, hasObjectFlag, idOf, isDependency, partsOf } from "../type-facts.js";
import {
  jsonSignature,
  jsonSignatures,
  listedMembers,
  membersAndGetters,
  type ListedMember,
} from "./listed-members.js";
import { isUntyped, type ResultClasses } from "./result-classes.js";
import type { ReturnedValues } from "./returned-values.js";
import { sourceMemberOf } from "./source-member.js";

/** The parts of `ResultPlanner` that are used here. */
interface Planner {
  readonly checker: ts.TypeChecker;
  readonly classes: ResultClasses;
  readonly returned: ReturnedValues;
  indexOf(types: readonly ts.Type[]): number | null;
  add(key: string, make: () => ResultRule): number;
  membersOf(types: readonly ts.Type[]): readonly ts.Type[];
  instancesOf(type: ts.Type, names?: readonly string[]): Pick<ResultRule, "instances">;
}

/** The rule for the values of one object type. */
export function objectRule(planner: Planner, type: ts.Type): ResultRule {
  const { checker } = planner;
  const signature = jsonSignature(checker, type);
  const own = ownRule(planner, type);
  if (!signature) return withAttributes(planner, type, own);

  const results = planner.membersOf(resultTypes(checker, signature));
  const named = namedByJson(planner, type);
  // A member that `toJSON()` returns by name is shown on purpose. One that it copies, as `{ ...this }` does, is not.
  const hide = hiddenNames(checker, type, (reason, name) => reason === "left-out" || !named.includes(name));
  const isOpen = results.some((result) => isUntyped(result) || result.getStringIndexType());
  const copied = (): ResultRule => (isOpen ? { ...own, hide } : { hide });
  const held = isOpen ? heldBy(planner, type, signature) : null;
  if (held !== null) return { ...own, toJSON: [held] };
  const toJSON = [
    planner.indexOf(results),
    isOpen || hide.length > 0 ? planner.add(`json ${idOf(type)}`, copied) : null,
  ];
  return { ...own, toJSON: toJSON.filter((index) => index !== null) };
}

/** What a class hides, for its instances where the type does not name it. */
export function classRule(planner: Planner, type: ts.Type): ResultRule {
  const { checker } = planner;
  const ruleWithout = (named: readonly string[]): ResultRule => ({
    ...nonEmpty({
      hide: hiddenNames(
        checker,
        type,
        (reason, name) => !["non-public", "unselected", "grouped"].includes(reason) && !named.includes(name),
      ),
      unselected: hiddenNames(
        checker,
        type,
        (reason, name) => ["non-public", "unselected"].includes(reason) && !named.includes(name),
      ),
    }),
    ...(hiddenMembers(checker, type).closed && {
      only: [...listedMembers(checker, type).flatMap(namesOf), ...named],
    }),
  });
  const named = namedByJson(planner, type);
  return {
    ...ruleWithout([]),
    ...(named.length > 0 && { toJSON: [planner.add(`class json ${idOf(type)}`, () => ruleWithout(named))] }),
  };
}

/** The rule for a collection. A map's items are pairs, and it is written as an object if its keys are strings. */
export function itemsRule(planner: Planner, type: ts.Type, items: readonly ts.Type[]): ResultRule {
  const [pair] = items;
  const isMap = pair && type.getProperty("get") && planner.checker.isTupleType(pair);
  const [, value] = isMap ? planner.checker.getTypeArguments(pair as ts.TypeReference) : [];
  return { items: planner.indexOf(items), ...(value && { values: planner.indexOf([value]) }) };
}

function ownRule(planner: Planner, type: ts.Type): ResultRule {
  const { checker, classes, returned } = planner;
  const listed = checker.isTupleType(type)
    ? listedMembers(checker, type).filter(({ symbol }) => /^\d+$/.test(symbol.name))
    : membersAndGetters(checker, type);
  const names = [...new Set(listed.flatMap(namesOf))].sort();
  const typesOf = (name: string): ts.Type[] =>
    listed.filter((each) => namesOf(each).includes(name)).map((each) => each.type);
  const having = (test: (member: ListedMember) => unknown): ListedMember[] =>
    listed.filter(test).sort((a, b) => (a.symbol.name < b.symbol.name ? -1 : 1));
  const namesWith = (test: (member: ListedMember) => unknown): string[] =>
    having(test).map(({ symbol }) => symbol.name);
  const classOf = (node: ts.Node): number | null =>
    classes.indexOf(checker.getTypeAtLocation(node).getSymbol(), { ifLoaded: false }) ?? null;
  const needs = new Map(
    having(({ transformedBy }) => transformedBy).flatMap(({ symbol, transformedBy }) => {
      const name = sourceMemberOf(checker, symbol, transformedBy as ts.Node);
      return name === undefined ? [] : [[symbol.name, name] as const];
    }),
  );
  // A spread copy is not what `instanceToPlain` gave, wherever else the method calls that.
  const isTransformed = returned.isTransformed && spreadSources(checker, type).length === 0;
  const transformed = having(
    ({ symbol, transformedBy }) => transformedBy && !isTransformed && !needs.has(symbol.name),
  );

  const values = [
    ...partsOf(type).flatMap((part) => checker.getIndexInfosOfType(part).map((info) => info.type)),
    ...spreadValues(checker, type),
  ].filter((value) => definedMembers(value).length > 0);
  const items = iterableItems(checker, type) ?? [type.getNumberIndexType() ?? []].flat();
  const isOpen = values.length > 0 && !checker.isArrayLikeType(type) && !hiddenMembers(checker, type).closed;
  // An index signature takes whatever is returned in its place, whose type still says what is hidden.
  const returnedHides = isOpen
    ? returned.untyped
        .flatMap(definedMembers)
        .flatMap((each) =>
          hiddenNames(checker, each, (reason, name) => reason !== "grouped" && !names.includes(name)),
        )
    : [];
  const isLiteralInJs = hasObjectFlag(type, ts.ObjectFlags.JSLiteral);
  return {
    ...nonEmpty({
      members: Object.fromEntries(names.map((name) => [name, planner.indexOf(typesOf(name))])),
      hide: [...new Set([...hiddenNames(checker, type, (reason) => reason !== "grouped"), ...returnedHides])],
      picked: namesWith(({ isPicked }) => isPicked),
      getters: namesWith(({ isGetter }) => isGetter),
      needs: Object.fromEntries(needs),
      lazy: namesWith(({ isLazy }) => isLazy),
      grouped: namesWith(({ isGrouped }) => isGrouped),
      renamed: Object.fromEntries(
        having(({ renamed }) => renamed).map(({ symbol, renamed }) => [symbol.name, String(renamed)]),
      ),
      transformed: Object.fromEntries(
        transformed.map(({ symbol, transformedBy }) => [symbol.name, classOf(transformedBy as ts.Node)]),
      ),
    }),
    ...((isOpen || isLiteralInJs) && {
      values: planner.indexOf(isOpen ? values : [checker.getUnknownType()]),
    }),
    ...(isOpen && spreadValues(checker, type).length === 0 && keyPattern(checker, type)),
    ...(items.length > 0 && itemsRule(planner, type, items)),
    // A cast is all that it takes to return an instance as a record of anything.
    ...planner.instancesOf(isOpen ? (values.find(isUntyped) ?? type) : type, isOpen ? undefined : names),
  };
}

/** The values of the records that are spread into a type. The checker types `{ total, ...counts }` as `{ total }`. */
function spreadValues(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  const sources = new Set([type]);
  for (const source of sources)
    for (const each of spreadSources(checker, source).flatMap(definedMembers)) sources.add(each);
  return [...sources]
    .slice(1)
    .flatMap((source) =>
      isUntyped(source) ? checker.getUnknownType() : (source.getStringIndexType() ?? []),
    );
}

/** The names that a type's index signatures take, unless that is any. */
function keyPattern(checker: ts.TypeChecker, type: ts.Type): Pick<ResultRule, "keys"> {
  const patterns = partsOf(type)
    .flatMap((part) => checker.getIndexInfosOfType(part))
    .map(({ keyType }) => {
      if (keyType.flags & ts.TypeFlags.Number) return "-?[\\d.]+(?:e[+-]\\d+)?";
      const texts =
        keyType.flags & ts.TypeFlags.TemplateLiteral ? (keyType as ts.TemplateLiteralType).texts : undefined;
      return texts?.map(escaped).join(".*");
    });
  return patterns.includes(undefined) ? {} : { keys: patterns.join("|") };
}

/** Sequelize's `Model<Attributes>` lists its data only as the bound of `toJSON<T extends Attributes>(): T`. */
function withAttributes(planner: Planner, type: ts.Type, own: ResultRule): ResultRule {
  const { checker } = planner;
  const generic = jsonSignatures(checker, type)
    .map((each) => each.getReturnType())
    .find(({ flags }) => flags & ts.TypeFlags.TypeParameter);
  const bound = generic?.getConstraint();
  const [attributes] = bound ? planner.membersOf([bound]) : [];
  if (!attributes || isUntyped(attributes)) return own;
  const { members, values } = ownRule(planner, attributes);
  return { ...own, members: { ...members, ...own.members }, ...(values !== undefined && { values }) };
}

/** A library's wrapper, such as MikroORM's `Reference<T>`, gives the JSON of its `T` without saying so. */
function heldBy(planner: Planner, type: ts.Type, { declaration }: ts.Signature): number | null {
  const { checker } = planner;
  const unwrap = type.getProperty("unwrap");
  const held = unwrap && checker.getTypeOfSymbol(unwrap).getCallSignatures()[0]?.getReturnType();
  return held && declaration && isDependency(declaration.getSourceFile()) ? planner.indexOf([held]) : null;
}

function namedByJson(planner: Planner, type: ts.Type): string[] {
  const signature = jsonSignature(planner.checker, type);
  const results = signature ? planner.membersOf(resultTypes(planner.checker, signature)) : [];
  return results.flatMap((result) => visibleProperties(planner.checker, result)).map(({ name }) => name);
}

function hiddenNames(
  checker: ts.TypeChecker,
  type: ts.Type,
  test: (reason: Reason, name: string) => boolean,
): string[] {
  return [...hiddenMembers(checker, type).members]
    .flatMap(([name, { reason }]) => (test(reason, name) ? name : []))
    .sort();
}

/** A value that has been through its serializer already has a member under its new name. */
function namesOf({ symbol, renamed }: ListedMember): string[] {
  return renamed === undefined ? [symbol.name] : [symbol.name, renamed];
}

function nonEmpty<T extends Record<string, object>>(fields: T): Partial<T> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => Object.keys(value).length > 0),
  ) as Partial<T>;
}
