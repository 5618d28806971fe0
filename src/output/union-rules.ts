import type { ClassMatch, ResultRule, UnionMember } from "../arguments/result-plan.js";
import { isPlainPrototype } from "./value-kind.js";

/** Whether a value is an instance of the class with this index. */
export type IsInstance = (value: object, classIndex: number) => boolean;

/**
 * The members of a union that `value` is, and those that it might be. Real entities often lack properties that
 * their type requires, and that must neither lose the others nor expose what the type hides.
 */
export function matchUnion(
  members: readonly UnionMember[],
  rules: readonly ResultRule[],
  value: object,
  isInstance: IsInstance,
): { fitting: UnionMember[]; possible: UnionMember[] } {
  const all = [...members];
  const possible = narrow(all, (member) => !isRuledOut(member, members, value));
  const ofItsClass = possible.filter(
    (member) => member.class !== undefined && isInstance(value, member.class),
  );
  if (ofItsClass.length > 0) return { fitting: ofItsClass, possible: ofItsClass };
  const isPlain = isPlainPrototype(Reflect.getPrototypeOf(value));
  const sharesAMember = ({ rule }: UnionMember): boolean =>
    rules[rule]?.values !== undefined ||
    Object.keys(rules[rule]?.members ?? {}).some((name) => name in value);
  const related = narrow(possible, sharesAMember);
  const fits = (member: UnionMember): boolean =>
    !(member.nominal && (isPlain || member.class !== undefined)) && hasRequired(member, value);
  return { fitting: narrow(related, fits), possible };
}

/** The rules of the classes that `value` is an instance of. A class that cannot be referred to applies if it might. */
export function matchClasses(
  classes: readonly ClassMatch[],
  value: object,
  isInstance: IsInstance,
): number[] {
  const known = classes.filter((each) => each.class !== undefined && isInstance(value, each.class));
  const unsure = classes.filter((each) => each.class === undefined && hasRequired(each, value));
  return [...known, ...unsure].map(({ rule }) => rule);
}

function hasRequired({ required = [] }: ClassMatch, value: object): boolean {
  return required.every((name) => name in value);
}

/** Those that pass the test, or all if none does. */
function narrow(members: UnionMember[], test: (member: UnionMember) => boolean): UnionMember[] {
  const passing = members.filter(test);
  return passing.length > 0 ? passing : members;
}

/** True if a discriminant property of `value` has the literal of another member, and not one of this member's. */
function isRuledOut(member: UnionMember, members: readonly UnionMember[], value: object): boolean {
  return Object.keys(member.literals ?? {}).some((name) => {
    const actual: unknown = Reflect.get(value, name);
    const accepts = ({ literals = {} }: UnionMember): boolean =>
      Object.hasOwn(literals, name) && literals[name]?.some((literal) => literal === actual) === true;
    return !accepts(member) && members.some(accepts);
  });
}
