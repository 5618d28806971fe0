import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { mappedSource, spreadSources } from "../derived-types.js";
import { sortTypes } from "../origins/stable-order.js";
import type { Tracer } from "../origins/tracer.js";
import { awaited, resultTypes } from "../result-types.js";
import { iterableItems } from "../stream-types.js";
import { definedMembers, idOf, isCallable, isPrimitive, partsOf } from "../type-facts.js";
import { className, isUntyped, type InstanceClasses } from "./instance-classes.js";
import { transformerCalls } from "./marks.js";
import {
  exposedGetters,
  exposedNames,
  hiddenMembers,
  reachableProperties,
  visibleProperties,
} from "./members.js";
import type { RuleNode } from "./rule-graph.js";
import { emptyJsonWarnings, transformWarnings } from "./result-warnings.js";
import { describeUnionMember } from "./union-member.js";

// A generic type can expand without end, as a `Nest<T>` that holds a `Nest<T[]>` does.
const MAX_DEPTH = 64;
const MAX_TYPES = 20_000;

/** Builds one rule for each type that a result can hold, breadth first. */
export class HidePlanner {
  readonly warnings: Diagnostic[] = [];
  private readonly checker: ts.TypeChecker;
  private readonly nodes = new Map<string, RuleNode>();
  /** Classes that a value only may be an instance of. */
  private readonly possible = new Set<ts.Type>();
  /** The work for the next level. */
  private pending: (() => void)[] = [];

  constructor(
    private readonly tracer: Tracer,
    private readonly instanceClasses: InstanceClasses,
    private readonly returned: ReadonlyMap<ts.Type, ReadonlySet<ts.Type>>,
  ) {
    this.checker = tracer.checker;
  }

  /** The rule for a value that has one of `types`, or is an array of `items`. It is empty until `fillAll` runs. */
  nodeFor(types: readonly ts.Type[], items: readonly ts.Type[] = []): RuleNode {
    const members = sortTypes(this.checker, [...new Set(types.flatMap((type) => this.objectTypes(type)))]);
    const key = `${members.map(idOf).join()}/${items.map(idOf).join()}`;
    const known = this.nodes.get(key);
    if (known) return known;
    const node: RuleNode = {};
    this.nodes.set(key, node);
    this.pending.push(() => this.fill(node, members, items));
    return node;
  }

  /** Fills in all rules. If it reaches a limit first, it returns the depth that it got to. */
  fillAll(): number | undefined {
    for (let depth = 0; this.pending.length > 0; depth++) {
      if (depth >= MAX_DEPTH || this.nodes.size > MAX_TYPES) return depth;
      for (const step of this.pending.splice(0)) step();
    }
    return undefined;
  }

  private objectTypes(type: ts.Type): ts.Type[] {
    const unknown = this.checker.getUnknownType();
    const known = type.flags & ts.TypeFlags.Instantiable ? this.checker.getBaseConstraintOfType(type) : type;
    return definedMembers(known ?? unknown)
      .flatMap((member) => definedMembers(awaited(this.checker, member)))
      .map((member) => (isUntyped(member) ? unknown : member))
      .filter(
        (member) =>
          member === unknown ||
          (member.flags & ts.TypeFlags.StructuredType && !isPrimitive(member) && !isCallable(member)),
      );
  }

  private fill(node: RuleNode, members: readonly ts.Type[], drained: readonly ts.Type[]): void {
    const builtIns = members.filter((type) => this.isBuiltIn(type));
    const untyped = members.filter(isUntyped);
    const objects = members.filter((type) => !builtIns.includes(type) && !untyped.includes(type));
    const items = [
      ...drained,
      ...untyped,
      ...builtIns.flatMap((type) => iterableItems(this.checker, type) ?? []),
    ];
    const [only] = objects;
    node.instances = this.instanceNodes([...untyped, ...objects]);
    if (only && objects.length === 1 && items.length === 0) return this.fillObject(node, only);
    if (untyped.length > 0) node.values = this.nodeFor(untyped);
    if (items.length > 0) node.items = this.nodeFor(items);
    node.anyOf = objects.map((type) => ({
      node: this.nodeFor([type]),
      describe: () => describeUnionMember(this.checker, type),
    }));
  }

  /** The rules for the classes whose instances may stand in for `types`. Classes of one name share a rule. */
  private instanceNodes(types: readonly ts.Type[]): [string, RuleNode][] {
    const classes = types.flatMap(this.instanceClasses);
    for (const type of classes) this.possible.add(type);
    const names = new Set(classes.flatMap((type) => className(type) ?? []).sort());
    return [...names].map((name) => [name, this.nodeFor(classes.filter((type) => className(type) === name))]);
  }

  /** Whether a type is `Array`, `Map`, `Date` or another class of the platform, whose members are not ours to hide. */
  private isBuiltIn(type: ts.Type): boolean {
    const isClass = (node: ts.Node) => ts.isVariableDeclaration(node) || ts.isClassLike(node);
    const { declarations = [] } = type.getSymbol() ?? {};
    return (
      this.checker.isArrayType(type) ||
      declarations.some((node) => isClass(node) && this.tracer.isPlatform(node))
    );
  }

  private fillObject(node: RuleNode, type: ts.Type): void {
    const { checker } = this;
    const { members: declared, closed } = hiddenMembers(checker, type);
    const returned = [...(this.returned.get(type) ?? [])];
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
    this.warnings.push(...transformWarnings(checker, type));
    if (!this.possible.has(type)) this.warnings.push(...emptyJsonWarnings(checker, type));

    const reachable = [
      ...reachableProperties(checker, type),
      ...returned
        .flatMap((each) => visibleProperties(checker, each))
        .filter(({ name }) => isExtra(name) && !type.getStringIndexType()),
    ];
    node.properties = [...new Set(namesOf(reachable))].map((name) => [
      name,
      this.nodeFor(
        reachable.filter((each) => each.name === name).map((each) => checker.getTypeOfSymbol(each)),
      ),
    ]);
    const values = partsOf(type).flatMap((part) =>
      checker.getIndexInfosOfType(part).map((info) => info.type),
    );
    const items = iterableItems(checker, type);
    if (items) node.items = this.nodeFor(items);
    if (values.length > 0 && !checker.isArrayLikeType(type)) node.values = this.nodeFor(values);
    this.fillToJson(node, type, hide);
  }

  /** A member that `toJSON()` returns by name is shown on purpose. One that it copies, as `{ ...this }` does, is not. */
  private fillToJson(node: RuleNode, type: ts.Type, hide: string[]): void {
    const { checker } = this;
    // `Pick<T, K>` drops `toJSON` from the type, but the value still has it.
    const method = type.getProperty("toJSON") ?? mappedSource(type)?.getProperty("toJSON");
    const signatures = method ? checker.getTypeOfSymbol(method).getNonNullableType().getCallSignatures() : [];
    // `{ ...this, more }` has the type `this & { more }`, but not its methods. Following `toJSON` would never end.
    const isSpread =
      type.isIntersection() && type.types.some((part) => spreadSources(checker, part).length > 0);
    if (signatures.length === 0 || isSpread) return;
    const results = signatures.flatMap((signature) => resultTypes(checker, signature));
    const returned = results.flatMap((result) => this.objectTypes(result));
    const named = namesOf(returned.flatMap((result) => visibleProperties(checker, result)));
    const shown = new Set([...named, ...exposedNames(checker, type)]);
    const copied: RuleNode = {
      hide: hide.filter((name) => !shown.has(name)),
      omit: node.omit,
      properties: node.properties?.filter(([name]) => !named.includes(name)),
      values: node.values,
      items: node.items,
    };
    node.toJSON = [copied, this.nodeFor(results)];
  }
}

function namesOf(properties: ts.Symbol[]): string[] {
  return properties.map(({ name }) => name).sort();
}
