import type { HidePlan, HideRule, UnionMember } from "../arguments/hide-plan.js";

/** A rule that applies to a value, except to the properties in `except`. */
export interface ActiveRule {
  readonly rule: HideRule;
  readonly except?: ReadonlySet<string>;
}

/**
 * The rules that apply to `value`, with unions resolved. When in doubt a member's rule applies: real entities often
 * lack properties that their type requires, and that must not expose what the type hides.
 */
export function activeRules(plan: HidePlan, indexes: readonly number[], value: object): ActiveRule[] {
  const declared = indexes.flatMap((index): ActiveRule[] => {
    const rule = plan[index];
    if (!rule) return [];
    return rule.anyOf ? [{ rule }, ...unionRules(plan, rule.anyOf, value)] : [{ rule }];
  });
  const more = declared
    .flatMap(({ rule }) => instanceRule(rule, value) ?? [])
    .filter((index) => !indexes.includes(index));
  return more.length > 0 ? activeRules(plan, [...indexes, ...more], value) : declared;
}

/** The index of the rule for the class of `value`, or else for its nearest base class that has one. */
function instanceRule({ instances }: HideRule, value: object): number | undefined {
  if (!instances) return undefined;
  // Bundlers rename `User` to `_User`, `User2` or `User$1`.
  const names = classNames(value).flatMap((name = "") => [name, name.replace(/^_|\$?\d+$/g, "")]);
  const known = names.find((name) => Object.hasOwn(instances, name));
  return known === undefined ? undefined : instances[known];
}

/** A member that does not match still applies, but not to the properties that a matching member declares. */
function unionRules(plan: HidePlan, members: readonly UnionMember[], value: object): ActiveRule[] {
  const candidates = members.filter((member) => !isRuledOut(member, members, value));
  const classes = classNames(value);
  const isInstance = (member: UnionMember) => member.class !== undefined && classes.includes(member.class);
  const isClassKnown = candidates.some(isInstance);
  const matching = candidates.filter((member) => {
    if (member.class !== undefined && isClassKnown) return isInstance(member);
    if (member.nominal && classes.length === 0) return false;
    return (member.required ?? []).every((name) => name in value);
  });
  const except = new Set(matching.flatMap(({ required = [], optional = [] }) => [...required, ...optional]));
  return (candidates.length > 0 ? candidates : members).flatMap((member) => {
    const rule = member.rule === undefined ? undefined : plan[member.rule];
    if (!rule) return [];
    return matching.includes(member) ? [{ rule }] : [{ rule, except }];
  });
}

/** True if a discriminant property of `value` has the literal of another member, and not one of this member's. */
function isRuledOut(member: UnionMember, members: readonly UnionMember[], value: object): boolean {
  return Object.keys(member.literals ?? {}).some((name) => {
    const actual: unknown = Reflect.get(value, name);
    const accepts = ({ literals = {} }: UnionMember) =>
      Object.hasOwn(literals, name) && literals[name]?.some((literal) => literal === actual);
    return !accepts(member) && members.some(accepts);
  });
}

function classNames(value: object): string[] {
  return classPrototypes(value).map((prototype) => prototype.constructor?.name);
}

/** The prototype chain of a value, without `Object.prototype` of any realm. It is empty for a plain object. */
export function classPrototypes(value: object): object[] {
  const prototype = Reflect.getPrototypeOf(value);
  return prototype && Reflect.getPrototypeOf(prototype) ? [prototype, ...classPrototypes(prototype)] : [];
}
