import type { ts } from "../../compiler.js";
import { mappedSource, spreadSources } from "../derived-types.js";
import { resultTypes } from "../result-types.js";
import { iterableItems } from "../stream-types.js";
import { isDependency, partsOf } from "../type-facts.js";
import { transformerCalls } from "./marks.js";
import {
  exposedGetters,
  exposedNames,
  hiddenMembers,
  reachableProperties,
  visibleProperties,
} from "./members.js";
import type { RuleNode } from "./rule-graph.js";

/** The parts of `HidePlanner` that are used here. */
interface Planner {
  readonly checker: ts.TypeChecker;
  readonly returned: ReadonlyMap<ts.Type, ReadonlySet<ts.Type>>;
  nodeFor(types: readonly ts.Type[]): RuleNode;
  objectTypes(type: ts.Type): ts.Type[];
}

/** Fills in the rule for one object type. */
export function fillObjectRule(planner: Planner, node: RuleNode, type: ts.Type): void {
  const { checker } = planner;
  const { members: declared, closed } = hiddenMembers(checker, type);
  const returned = [...(planner.returned.get(type) ?? [])];
  const isExtra = (name: string) => !type.getProperty(name);
  const extras = returned.flatMap((each) => [...hiddenMembers(checker, each).members]);
  const members = new Map([...extras.filter(([name]) => isExtra(name)), ...declared]);
  const hide: string[] = [];
  node.omit = [];
  for (const [name, { reason, symbol }] of [...members].sort(([a], [b]) => (a < b ? -1 : 1))) {
    // class-transformer reads an exposed member by name, so making it non-enumerable is not enough.
    const isReadByName = reason === "tagged" && transformerCalls(checker, symbol, "Expose").length > 0;
    (reason === "left-out" || isReadByName ? node.omit : hide).push(name);
  }
  if (closed) node.only = namesOf(visibleProperties(checker, type));
  else node.hide = hide;
  node.expose = exposedGetters(checker, type);

  const reachable = [
    ...reachableProperties(checker, type),
    ...returned
      .flatMap((each) => visibleProperties(checker, each))
      .filter(({ name }) => isExtra(name) && !type.getStringIndexType())
      // A library's own members, such as the connection of a Mongoose document, would add hundreds of rules.
      .filter(({ declarations = [] }) => !declarations.some((each) => isDependency(each.getSourceFile()))),
  ];
  node.properties = [...new Set(namesOf(reachable))].map((name) => [
    name,
    planner.nodeFor(
      reachable.filter((each) => each.name === name).map((each) => checker.getTypeOfSymbol(each)),
    ),
  ]);
  const values = partsOf(type).flatMap((part) => checker.getIndexInfosOfType(part).map((info) => info.type));
  const items = iterableItems(checker, type);
  if (items) node.items = planner.nodeFor(items);
  if (values.length > 0 && !checker.isArrayLikeType(type)) node.values = planner.nodeFor(values);
  fillToJson(planner, node, type, hide);
}

/** A member that `toJSON()` returns by name is shown on purpose. One that it copies, as `{ ...this }` does, is not. */
function fillToJson(planner: Planner, node: RuleNode, type: ts.Type, hide: string[]): void {
  const { checker } = planner;
  // `Pick<T, K>` drops `toJSON` from the type, but the value still has it.
  const method = type.getProperty("toJSON") ?? mappedSource(type)?.getProperty("toJSON");
  const signatures = method ? checker.getTypeOfSymbol(method).getNonNullableType().getCallSignatures() : [];
  // `{ ...this, more }` has the type `this & { more }`, but not its methods. Following `toJSON` would never end.
  const isSpread =
    type.isIntersection() && type.types.some((part) => spreadSources(checker, part).length > 0);
  if (signatures.length === 0 || isSpread) return;
  const results = signatures.flatMap((signature) => resultTypes(checker, signature));
  const returned = results.flatMap((result) => planner.objectTypes(result));
  const named = namesOf(returned.flatMap((result) => visibleProperties(checker, result)));
  const shown = new Set([...named, ...exposedNames(checker, type)]);
  const copied: RuleNode = {
    hide: hide.filter((name) => !shown.has(name)),
    omit: node.omit,
    properties: node.properties?.filter(([name]) => !named.includes(name)),
    values: node.values,
    items: node.items,
  };
  node.toJSON = [copied, planner.nodeFor(results)];
}

function namesOf(properties: ts.Symbol[]): string[] {
  return properties.map(({ name }) => name).sort();
}
