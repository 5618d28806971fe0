// A serializer, an interceptor or a cast to `any` puts data where its type no longer says what it is.
import type { ResultRule } from "../arguments/result-plan.js";
import { cached } from "../json/cached.js";

/** Whether the member `name` of `value` is one that a type hides. */
export type LookAlikeTest = (value: object, name: string) => boolean;

/**
 * Tests members against all types that can be reached from `roots`. Of the types that mention a name, the one that
 * has most in common with the object decides. An object with nothing in common, such as an envelope, keeps it.
 */
export function lookAlikeTest(
  rules: readonly ResultRule[],
  roots: readonly number[],
): LookAlikeTest | undefined {
  const reachable = reachableRules(rules, roots);
  const hiders = new Map<string, ResultRule[]>();
  for (const rule of reachable) for (const name of rule.hide ?? []) cached(hiders, name, () => []).push(rule);
  if (hiders.size === 0) return undefined;
  const listers = new Map<string, ResultRule[]>();

  return (value, name) => {
    const hiding = hiders.get(name);
    if (!hiding) return false;
    const listing = cached(listers, name, () =>
      reachable.filter(({ members = {} }) => Object.hasOwn(members, name)),
    );
    const best = (some: ResultRule[]): number => Math.max(...some.map((rule) => likeness(rule, value, name)));
    const score = best(hiding);
    return score > 0 && score >= best(listing);
  };
}

/** How many of the type's other members the value has. Between equals, the type that lacks the fewest wins. */
function likeness({ members = {}, values }: ResultRule, value: object, except: string): number {
  const names = Object.keys(members).filter((name) => name !== except);
  const shared = names.filter((name) => name in value).length;
  // A type with an index signature, or without other members, may be any object.
  if (shared === 0) return values !== undefined || names.length === 0 ? 0.5 : 0;
  return shared + shared / (names.length + 1);
}

function reachableRules(rules: readonly ResultRule[], roots: readonly number[]): ResultRule[] {
  const indexes = new Set(roots);
  for (const index of indexes) {
    const { members = {}, values, items, like = [], toJSON = [], anyOf = [] } = rules[index] ?? {};
    const next = [
      ...Object.values(members),
      values,
      items,
      ...like,
      ...toJSON,
      ...anyOf.map(({ rule }) => rule),
    ];
    for (const each of next) if (typeof each === "number") indexes.add(each);
  }
  return [...indexes].flatMap((index) => rules[index] ?? []);
}
