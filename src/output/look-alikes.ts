// A serializer, an interceptor or a cast to `any` puts data where its type no longer says what it is.
import type { ResultRule } from "../arguments/result-plan.js";
import { cached } from "../json/cached.js";
import { fold } from "../json/spelling.js";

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
  const hiders = byFoldedName(reachable, ({ hide = [] }) => hide);
  if (hiders.size === 0) return undefined;
  const listers = byFoldedName(reachable, ({ members = {} }) => Object.keys(members));

  // A serializer may also have respelt the names, as in `password_hash`.
  return (value, name) => {
    const folded = fold(name);
    const hiding = hiders.get(folded);
    if (!hiding) return false;
    const keys = new Set(Object.keys(value).map(fold));
    const best = (some: ResultRule[] = []): number =>
      Math.max(...some.map((rule) => likeness(rule, keys, folded)));
    const score = best(hiding.filter(({ members = {} }) => !Object.hasOwn(members, name)));
    return score > 0 && score >= best(listers.get(folded)?.filter(({ hide }) => !hide?.includes(name)));
  };
}

function byFoldedName(
  rules: readonly ResultRule[],
  namesOf: (rule: ResultRule) => readonly string[],
): Map<string, ResultRule[]> {
  const groups = new Map<string, ResultRule[]>();
  for (const rule of rules) for (const name of namesOf(rule)) cached(groups, fold(name), () => []).push(rule);
  return groups;
}

/** How many of an object's other keys a type lists. Between equals, the type that has the fewest more wins. */
function likeness({ members = {}, values }: ResultRule, keys: ReadonlySet<string>, except: string): number {
  const names = Object.keys(members)
    .map(fold)
    .filter((name) => name !== except);
  const shared = names.filter((name) => keys.has(name)).length;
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
