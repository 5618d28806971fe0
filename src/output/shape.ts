import type { ResultPlan, ResultRule } from "../arguments/result-plan.js";
import { cached } from "../json/cached.js";
import { Layout, type Plan, type Shape } from "./layout.js";
import { matchClasses, matchUnion, type IsInstance } from "./union-rules.js";
import { isPlainPrototype } from "./value-kind.js";

export type { Shape };

/** Finds the rules that apply to a value, and keeps their layouts. */
class RuleShape implements Shape {
  readonly #plan: ShapePlan;
  readonly rules: readonly ResultRule[];
  readonly indexes: readonly number[];
  readonly #isUnion: boolean;
  /** By the owner's prototype, and then by the rules that apply. */
  readonly #layouts = new WeakMap<object, Map<string, Layout>>();
  #last: { prototype: object; layout: Layout } | undefined;

  constructor(plan: ShapePlan, indexes: readonly number[]) {
    this.#plan = plan;
    this.rules = plan.rules;
    this.indexes = indexes;
    this.#isUnion = indexes.some((index) => plan.rules[index]?.anyOf);
  }

  get loose(): Shape {
    return this.#plan.loosely(this.indexes);
  }

  layoutOf(value: object, owner: object = value): Layout {
    const prototype = Reflect.getPrototypeOf(owner) ?? Object.prototype;
    if (this.#last?.prototype === prototype && owner === value) return this.#last.layout;
    const { applying, possible } = this.#match(value);
    const layouts = cached(this.#layouts, prototype, () => new Map<string, Layout>());
    const key = `${applying.join()}/${possible.join()}`;
    const layout = cached(layouts, key, () => new Layout(this.#plan, applying, possible, prototype));
    // Without a union, the class alone decides.
    if (!this.#isUnion && owner === value) this.#last = { prototype, layout };
    return layout;
  }

  #match(value: object): { applying: number[]; possible: number[] } {
    const { rules, isInstance } = this.#plan;
    const isPlain = isPlainPrototype(Reflect.getPrototypeOf(value));
    const applying = new Set(this.indexes);
    const possible: number[] = [];
    for (const index of applying) {
      const { anyOf, instances } = rules[index] ?? {};
      if (instances && !isPlain)
        for (const rule of matchClasses(instances, value, isInstance)) applying.add(rule);
      if (!anyOf) continue;
      const match = matchUnion(
        anyOf.filter(({ required }) => required),
        rules,
        value,
        isInstance,
      );
      for (const { rule } of [...match.fitting, ...anyOf.filter(({ required }) => !required)])
        applying.add(rule);
      possible.push(...match.possible.map(({ rule }) => rule));
    }
    return { applying: [...applying], possible };
  }
}

/** The rules of one tool, and the shapes made from them so far. */
class ShapePlan implements Plan {
  readonly rules: ResultRule[];
  readonly #shapes = new Map<string, Shape>();

  constructor(
    rules: ResultPlan,
    readonly classAt: (index: number) => unknown,
    readonly isInstance: IsInstance,
    readonly readsDecorators: boolean,
  ) {
    this.rules = [...rules];
  }

  shapeOf(references: readonly (number | null | undefined)[]): Shape {
    const indexes = [...new Set(references)].filter((index) => typeof index === "number");
    return cached(this.#shapes, indexes.join(), () => new RuleShape(this, indexes));
  }

  loosely(roots: readonly number[]): Shape {
    return cached(this.#shapes, `like ${roots.join()}`, () =>
      this.shapeOf([this.rules.push({ like: roots }) - 1]),
    );
  }
}

/** The shape of a tool's whole result. `classes` give the classes that its plan refers to. */
export function shapeOfPlan(
  rules: ResultPlan,
  classes: readonly (() => unknown)[] = [],
  isInstance: IsInstance = (value, index) => {
    const target = classes[index]?.();
    return typeof target === "function" && value instanceof target;
  },
): Shape {
  return new ShapePlan(rules, (index) => classes[index]?.(), isInstance, true).shapeOf([0]);
}

/** The shape of a value without a type: all leaves but what its own class hides. */
export const UNTYPED: Shape = /* @__PURE__ */ shapeOfPlan([{ like: [] }]);

/** The shape of a value that is no result, such as arguments: all of it is written, whatever its decorators say. */
export const WHOLE: Shape = /* @__PURE__ */ (() =>
  new ShapePlan([{ like: [] }], Number, () => false, false).shapeOf([0]))();
