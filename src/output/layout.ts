import type { ResultRule } from "../arguments/result-plan.js";
import { transformerRulesOf, type Transform, type TransformerRules } from "./class-transformer.js";
import { lookAlikeTest, type LookAlikeTest } from "./look-alikes.js";
import { unselectedColumns } from "./orm-values.js";
import { isPlainPrototype, kindOf, originals, type ValueKind } from "./value-kind.js";

/** What may leave at one place in a result: the rules of the types that a value there may have. */
export interface Shape {
  /** The rules of the whole plan, and the indexes of those that are for this place. */
  readonly rules: readonly ResultRule[];
  readonly indexes: readonly number[];
  /** Lets any JSON leave, less the members that this shape hides, wherever they stand. */
  readonly loose: Shape;
  /** The rules for one value. `owner` is the object that it is the `toJSON()` of, or else itself. */
  layoutOf(value: object, owner?: object): Layout;
}

/** The rules of one tool. */
export interface Plan {
  readonly rules: readonly ResultRule[];
  /** False if class-transformer's and TypeORM's decorators are to be ignored. */
  readonly readsDecorators: boolean;
  classAt(index: number): unknown;
  shapeOf(indexes: readonly (number | null | undefined)[]): Shape;
}

/** A member that may leave. */
export interface Member {
  /** The name that it leaves under. */
  readonly name: string;
  readonly shape: Shape;
  /** `null` if it has a `@Transform` that could not be found. */
  readonly transform: Transform | null | undefined;
  /** True if it has `@Expose()`, with which class-transformer also writes a getter or a method. */
  readonly isExposed: boolean;
  readonly isGrouped: boolean;
  readonly isLazy: boolean;
  readonly isPicked: boolean;
  /** True for a getter that is not to be run. */
  readonly isGetter: boolean;
  /** The member without which `transform` is not run. */
  readonly needs: string | undefined;
}

/** What may leave of the objects of one class at one place: the rules that apply to them, merged. */
export class Layout {
  /** The members that a type or a decorator names. `null` marks a hidden one. */
  readonly members = new Map<string, Member | null>();
  /** Those that may leave, less the getters. */
  readonly listed: (readonly [string, Member])[] = [];
  /** The shape of all other members, if they may leave. */
  readonly others: Shape | undefined;
  /** What the names of those must match, if no index signature takes any name. */
  readonly otherKeys: RegExp | undefined;
  readonly items: Shape;
  /** The shape of what `toJSON()` returns. */
  readonly json: Shape;
  /** True if the type has a `toJSON` that lists its members. It shows them on purpose, whatever decorators say. */
  readonly listsJson: boolean;
  readonly isLookAlike: LookAlikeTest | undefined;
  readonly decorators: TransformerRules | undefined;
  #kind: ValueKind | undefined;
  readonly #plan: Plan;
  readonly #rules: readonly ResultRule[];
  /** The rules of `any`, which go on applying to all that the value holds. */
  readonly #untyped: readonly number[];

  /** `possible` are the rules of union members that the value may be. What they hide leaves only if it is listed. */
  constructor(plan: Plan, indexes: readonly number[], possible: readonly number[], prototype: object) {
    const rulesAt = (some: readonly number[]): ResultRule[] =>
      some.flatMap((index) => plan.rules[index] ?? []);
    const rules = (this.#rules = rulesAt(indexes));
    const untyped = (this.#untyped = indexes.filter((index) => plan.rules[index]?.like));
    const owner = plan.readsDecorators && !isPlainPrototype(prototype) && prototype.constructor;
    const decorators = (this.decorators = transformerRulesOf(owner));
    const exposed = [...(decorators?.exposed ?? [])].flat();
    const limits = [...rules.map(({ only }) => only), decorators?.isClosed && exposed].filter(
      (only) => !!only,
    );
    const isOpen = rules.some(isOpenRule);
    this.#plan = plan;
    this.others =
      isOpen && limits.length === 0
        ? plan.shapeOf([...untyped, ...rules.map(({ values }) => values)])
        : undefined;
    const keys = rules.filter(isOpenRule).map((rule) => rule.keys);
    this.otherKeys = keys.includes(undefined) ? undefined : new RegExp(`^(?:${keys.join("|")})$`, "s");
    this.items = plan.shapeOf([...untyped, ...rules.map(({ items }) => items)]);
    // A union's own rule is left out: those of its members that fit are among the rules already.
    const jsonRules = indexes.flatMap(
      (index) => plan.rules[index]?.toJSON ?? (plan.rules[index]?.anyOf ? [] : index),
    );
    this.json = plan.shapeOf(jsonRules);
    this.listsJson = rules.some(({ toJSON }) => toJSON) && !rulesAt(jsonRules).some(isOpenRule);
    this.isLookAlike = lookAlikeTest(
      plan.rules,
      rules.flatMap(({ like = [] }) => like),
    );

    const listed = rules.flatMap(({ members = {} }) => Object.keys(members));
    const unlessListed = [
      ...rules.flatMap(({ unselected = [] }) => unselected),
      ...rulesAt(possible).flatMap(({ hide = [] }) => hide),
      ...(originals.has(prototype) ? [] : unselectedColumns(owner)),
    ];
    const hidden = [
      ...rules.flatMap(({ hide = [] }) => hide),
      ...unlessListed.filter((key) => !listed.includes(key)),
      ...(decorators?.excluded ?? []),
    ];
    for (const key of hidden) this.members.set(key, null);
    const decorated = [...exposed, ...(decorators?.transforms.keys() ?? []), ...limits.flat()];
    for (const key of [...listed, ...(isOpen ? decorated : [])]) {
      if (this.members.has(key) || limits.some((only) => !only.includes(key))) continue;
      const member = this.#memberOf(key);
      this.members.set(key, member);
      if (!member.isGetter) this.listed.push([key, member]);
    }
  }

  /** How a value with this layout is written. Of an iterable whose type lists no members, that is its items. */
  kindOf(value: object): ValueKind {
    const kind = (this.#kind ??= kindOf(value));
    if (kind !== "object" || this.listed.length > 0 || this.others) return kind;
    return Symbol.iterator in value && this.#rules.some(({ items }) => items !== undefined) ? "list" : kind;
  }

  /** The shape of the item at an index of an array or a tuple. */
  itemAt(index: number): Shape {
    return (this.listed.length > 0 && this.members.get(String(index))?.shape) || this.items;
  }

  /** The shape of the value under a key of a map, unless it may not leave. */
  entryAt(key: string): Shape | undefined {
    const member = this.members.get(key);
    return member === undefined ? this.others : member?.shape;
  }

  #memberOf(key: string): Member {
    const { decorators } = this;
    const has = (field: "grouped" | "lazy" | "picked" | "getters"): boolean =>
      this.#rules.some((rule) => rule[field]?.includes(key));
    const entryOf = <T>(record: Readonly<Record<string, T>> = {}): T[] =>
      Object.hasOwn(record, key) ? [record[key] as T] : [];
    const declaring = this.#rules.flatMap(({ transformed }) => entryOf(transformed));
    const classes = declaring.map((index) =>
      index === null ? undefined : transformerRulesOf(this.#plan.classAt(index)),
    );
    const transform = [decorators, ...classes].find((each) => each?.transforms.has(key))?.transforms.get(key);
    const types = this.#rules.map(({ members, values }) => [...entryOf(members), values][0]);
    const isExposed = decorators?.exposed.has(key) === true;
    return {
      name: decorators?.exposed.get(key) ?? this.#rules.flatMap(({ renamed }) => entryOf(renamed))[0] ?? key,
      shape: this.#plan.shapeOf([...types, ...this.#untyped]),
      transform: transform ?? (classes.includes(undefined) && !decorators ? null : undefined),
      isExposed,
      isGrouped: has("grouped") || decorators?.grouped.has(key) === true,
      isLazy: has("lazy"),
      isPicked: has("picked"),
      isGetter: has("getters") && !isExposed,
      needs: this.#rules.flatMap(({ needs }) => entryOf(needs))[0],
    };
  }
}

function isOpenRule({ like, values }: ResultRule): boolean {
  return like !== undefined || values !== undefined;
}
