import type { ClassMatch, ResultPlan, ResultRule, UnionMember } from "../../../src/arguments/result-plan.js";
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { hiddenMembers } from "../hidden/members.js";
import { sortTypes } from "../origins/stable-order.js";
import type { Tracer } from "../origins/tracer.js";
import { unmapped } from "../read/builtin.js";
import { isBraces } from "../read/object.js";
import { awaited, emptyLiteralOf, withAlternatives } from "../result-types.js";
import { isStreamOrBody, iterableItems } from "../stream-types.js";
import { definedMembers, hasObjectFlag, idOf, isCallable, isPrimitive, partsOf } from "../type-facts.js";
import { isDigits, jsonSignature } from "./listed-members.js";
import { classRule, itemsRule, objectRule } from "./object-rule.js";
import { isUntyped, type ResultClasses } from "./result-classes.js";
import type { ReturnedValues } from "./returned-values.js";
import { describeUnionMember } from "./union-member.js";

// A generic type can expand without end, as a `Nest<T>` that holds a `Nest<T[]>` does.
const MAX_DEPTH = 64;
const MAX_RULES = 5000;

/** Builds one rule for each type that a result can hold, breadth first. */
export class ResultPlanner {
  readonly checker: ts.TypeChecker;
  /** The object types that were met. */
  readonly types = new Set<ts.Type>();
  private readonly rules: ResultRule[] = [];
  private readonly indexes = new Map<string, number>();
  /** The work for the next level. */
  private readonly pending: (() => void)[] = [];

  constructor(
    private readonly tracer: Tracer,
    readonly classes: ResultClasses,
    readonly returned: ReturnedValues,
  ) {
    this.checker = tracer.checker;
  }

  /** The plan for a result that has one of `types`, or is an array of `items`. Past `depth`, nothing is listed. */
  plan(types: readonly ts.Type[], items: readonly ts.Type[]): { plan: ResultPlan; depth?: number } {
    const members = this.membersOf(types);
    const key = items.length > 0 ? "stream" : keyOf(members);
    this.add(key, () => (items.length > 0 ? this.unionRule(members, items) : this.ruleOf(members)));
    for (let depth = 0; this.pending.length > 0; depth++) {
      for (const step of this.pending.splice(0)) {
        if (depth >= MAX_DEPTH || this.rules.length > MAX_RULES) return { plan: this.rules, depth };
        step();
      }
    }
    return { plan: this.rules };
  }

  /** The rule for a value that has one of `types`, or `null` if they have no members. */
  indexOf(types: readonly ts.Type[]): number | null {
    const members = this.membersOf(types);
    return members.length === 0 ? null : this.add(keyOf(members), () => this.ruleOf(members));
  }

  /** The index of the rule with this key. It is made when its level is reached. */
  add(key: string, make: () => ResultRule): number {
    return cached(this.indexes, key, () => {
      const index = this.rules.push({}) - 1;
      this.pending.push(() => (this.rules[index] = make()));
      return index;
    });
  }

  /** The members of types whose values have members of their own. `any`, `object` and `{}` become `unknown`. */
  membersOf(types: readonly ts.Type[]): readonly ts.Type[] {
    const { checker } = this;
    const unknown = checker.getUnknownType();
    const members = types
      .flatMap(definedMembers)
      .flatMap((type) => withAlternatives(checker, type))
      .flatMap((type) =>
        definedMembers(
          type.flags & ts.TypeFlags.Instantiable ? (checker.getBaseConstraintOfType(type) ?? unknown) : type,
        ),
      )
      .flatMap((type) => definedMembers(awaited(checker, type)))
      .map((type) => unmapped(checker, type))
      .filter((type) => this.saysNothing(type) || this.hasMembers(type));
    // The `{}` in `user ?? {}` is empty, and must not let all of `user` leave.
    const filled = members.filter((type) => !emptyLiteralOf(type));
    const kept = filled.length > 0 ? filled : members;
    return sortTypes(checker, [...new Set(kept.map((type) => (this.saysNothing(type) ? unknown : type)))]);
  }

  /** How to recognise the instances of the other classes that fit `type` and hide something. */
  instancesOf(type: ts.Type, names?: readonly string[]): { instances?: ClassMatch[] } {
    const instances = this.classes.hiding(type, names).map((each): ClassMatch => {
      const rule = this.add(`class ${idOf(each)}`, () => classRule(this, each));
      const index = this.classes.indexOf(each.getSymbol(), { ifLoaded: true });
      if (index !== undefined) return { rule, class: index };
      // Only what every instance has, however it was made, may rule one out.
      const isMethod = (node: ts.Declaration): boolean =>
        ts.isMethodDeclaration(node) && !!node.body && ts.isIdentifier(node.name);
      return {
        rule,
        required: each
          .getProperties()
          .filter(({ declarations }) => declarations?.some(isMethod))
          .map(({ name }) => name),
      };
    });
    return instances.length > 0 ? { instances } : {};
  }

  private ruleOf(members: readonly ts.Type[]): ResultRule {
    const [only] = members;
    if (!only) return {};
    if (members.length > 1) return this.unionRule(members, []);
    if (isUntyped(only)) {
      const like = this.indexOf(this.returned.untyped);
      return { like: like === null ? [] : [like], ...this.instancesOf(only) };
    }
    const items = this.builtInItems(only);
    if (items) return itemsRule(this, only, items);
    this.types.add(only);
    return objectRule(this, only);
  }

  private unionRule(members: readonly ts.Type[], drained: readonly ts.Type[]): ResultRule {
    const { checker } = this;
    const hidesAny = members.some((type) => hiddenMembers(checker, type).members.size > 0);
    const anyOf = members.map((type): UnionMember => {
      const rule = this.add(keyOf([type]), () => this.ruleOf([type]));
      if (isUntyped(type) || this.builtInItems(type) || checker.isArrayLikeType(type)) return { rule };
      const index = hidesAny ? this.classes.indexOf(type.getSymbol(), { ifLoaded: true }) : undefined;
      return { rule, ...(index !== undefined && { class: index }), ...describeUnionMember(checker, type) };
    });
    if (drained.length === 0) return { anyOf };
    const list = (): ResultRule => ({ items: this.indexOf(drained) });
    return anyOf.length === 0 ? list() : { anyOf: [...anyOf, { rule: this.add("items", list) }] };
  }

  private saysNothing(type: ts.Type): boolean {
    const isLoose = (part: ts.Type): boolean =>
      isUntyped(part) ||
      (part.getSymbol()?.name === "Object" && this.isBuiltIn(part)) ||
      isBraces(this.checker, part);
    // In JavaScript, an object literal may gain members later.
    return (
      partsOf(type).every(isLoose) ||
      (hasObjectFlag(type, ts.ObjectFlags.JSLiteral) && type.getProperties().length === 0)
    );
  }

  private hasMembers(type: ts.Type): boolean {
    const { checker } = this;
    if (!(type.flags & ts.TypeFlags.StructuredType) || isPrimitive(type) || isCallable(type)) return false;
    if (this.isBuiltIn(type)) return this.builtInItems(type) !== undefined;
    const json = jsonSignature(checker, type)?.getReturnType();
    return !isDigits(checker, type) && !(json && definedMembers(json).every(isPrimitive));
  }

  /** The items of an array, a set, a map or an iterator of the platform. */
  private builtInItems(type: ts.Type): ts.Type[] | undefined {
    return this.isBuiltIn(type) && !isStreamOrBody(this.checker, type)
      ? iterableItems(this.checker, type)
      : undefined;
  }

  /** Whether a type is `Array`, `Map`, `Date` or another class of the platform, which the writer knows. */
  private isBuiltIn(type: ts.Type): boolean {
    const isClass = (node: ts.Node): boolean => ts.isVariableDeclaration(node) || ts.isClassLike(node);
    const { declarations = [] } = type.getSymbol() ?? {};
    if (this.checker.isArrayType(type)) return true;
    if (!declarations.some((node) => this.tracer.isPlatform(node))) return false;
    if (iterableItems(this.checker, type)) return !hasObjectFlag(type, ts.ObjectFlags.Mapped);
    // Others, such as `fs.Stats`, keep their data in ordinary members.
    return (
      declarations.some(isClass) &&
      (isStreamOrBody(this.checker, type) ||
        /^(?:Object|RegExp|ArrayBuffer|\w*Error)$/.test(type.symbol.name))
    );
  }
}

function keyOf(members: readonly ts.Type[]): string {
  return members.map(idOf).join();
}
