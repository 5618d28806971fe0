import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { sortTypes } from "../origins/stable-order.js";
import type { Tracer } from "../origins/tracer.js";
import { awaited } from "../result-types.js";
import { iterableItems } from "../stream-types.js";
import { definedMembers, idOf, isCallable, isPrimitive } from "../type-facts.js";
import { className, isUntyped, type InstanceClasses } from "./instance-classes.js";
import { fillObjectRule } from "./object-rule.js";
import type { RuleNode } from "./rule-graph.js";
import { emptyJsonWarnings, transformWarnings } from "./result-warnings.js";
import { describeUnionMember } from "./union-member.js";

// A generic type can expand without end, as a `Nest<T>` that holds a `Nest<T[]>` does.
const MAX_DEPTH = 64;
const MAX_TYPES = 20_000;

/** Builds one rule for each type that a result can hold, breadth first. */
export class HidePlanner {
  readonly warnings: Diagnostic[] = [];
  readonly checker: ts.TypeChecker;
  private readonly nodes = new Map<string, RuleNode>();
  /** Classes that no declared type names, but that a value may be an instance of. */
  private readonly possible = new Set<ts.Type>();
  /** The work for the next level. */
  private pending: (() => void)[] = [];

  constructor(
    private readonly tracer: Tracer,
    private readonly instanceClasses: InstanceClasses,
    /** From `returnedObjects`. */
    readonly returned: ReadonlyMap<ts.Type, ReadonlySet<ts.Type>>,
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

  /** The members of a type whose values may be objects. `any` and `object` become `unknown`. */
  objectTypes(type: ts.Type): ts.Type[] {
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
    if (only && objects.length === 1 && items.length === 0) {
      this.warnings.push(...transformWarnings(this.checker, only));
      if (!this.possible.has(only)) this.warnings.push(...emptyJsonWarnings(this.checker, only));
      return fillObjectRule(this, node, only);
    }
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
}
