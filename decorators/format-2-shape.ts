import type { HidePlan, HideRule } from "../src/arguments/hide-plan.js";
import type { ResultRule, UnionMember } from "../src/arguments/result-plan.js";
import { classChain } from "../src/output/class-transformer.js";
import { shapeOfPlan, type Shape } from "../src/output/shape.js";

/** The shape for a file of format 2, which says what to remove and not what to keep. So every rule becomes an open one. */
export function shapeOfHidePlan(plan: HidePlan): Shape {
  const anything = plan.length;
  const rules: ResultRule[] = [...plan.map(() => ({})), { like: [] }];
  const names: string[] = [];
  const classOf = (name: string | undefined): { class?: number } =>
    name === undefined ? {} : { class: names.push(name) - 1 };

  function migrate({
    hide = [],
    omit = [],
    only,
    expose = [],
    properties = {},
    instances = {},
    ...rule
  }: HideRule): ResultRule {
    const { values, items, toJSON, anyOf } = rule;
    const members = [...expose.map((name) => [name, null] as const), ...Object.entries(properties)];
    const own: ResultRule = {
      members: Object.fromEntries(members.map(([name, index]) => [name, index ?? anything])),
      // The values of a map are the second element of its items.
      values: values ?? plan[items ?? anything]?.properties?.[1] ?? anything,
      items: items ?? anything,
      hide: [...hide, ...omit],
      instances: Object.entries(instances).map(([name, index]) => ({ rule: index, ...classOf(name) })),
      ...(only && { only }),
      ...(toJSON && { toJSON: [...toJSON, anything] }),
    };
    if (!anyOf) return own;
    const alternatives = anyOf.map(
      ({ rule: index, class: name, required = [], optional = [], ...match }): UnionMember => {
        const listed = Object.fromEntries([...required, ...optional].map((key) => [key, anything]));
        return {
          ...match,
          ...classOf(name),
          required,
          rule: index ?? rules.push({ members: listed, values: anything }) - 1,
        };
      },
    );
    return { anyOf: [...alternatives, { rule: rules.push(own) - 1 }] };
  }

  plan.forEach((rule, index) => (rules[index] = migrate(rule)));
  // Such a file knows a class by its name alone. Bundlers rename `User` to `_User`, `User2` or `User$1`.
  return shapeOfPlan(rules, [], (value, index) =>
    classChain(value.constructor).some(({ name }) =>
      [name, name.replace(/^_|\$?\d+$/g, "")].includes(names[index] ?? ""),
    ),
  );
}
