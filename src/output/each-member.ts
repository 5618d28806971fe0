import type { Layout, Member, Shape } from "./layout.js";
import { loadedValue, memberBehind, withoutStore } from "./orm-values.js";
import { isPlainPrototype, originals } from "./value-kind.js";

type Members = Record<string, unknown>;

/** Gets a member that may leave, and returns false to stop. `member` is absent if nothing names it. */
export type Visitor = (key: string, value: unknown, shape: Shape, member?: Member) => boolean;

/** Whether what `toJSON()` gave is a plain object, whose members then stand for those of its owner. */
export function isPlainObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null && isPlainPrototype(Reflect.getPrototypeOf(value));
}

/** What a value's `toJSON()` gives, or else the value. */
export function jsonOf(value: object): unknown {
  const { toJSON } = value as { toJSON?: unknown };
  return typeof toJSON === "function" ? toJSON.call(value) : value;
}

/** The layout of an object without a `toJSON`. If its type has one, an outer `toJSON()` has run that already. */
export function plainLayoutOf(value: object, layout: Layout): Layout {
  return layout.listsJson && isPlainObject(value) ? layout.json.layoutOf(value) : layout;
}

/** The layout of the plain object `json`, which `owner.toJSON()` gave. */
export function jsonLayoutOf(json: object, owner: object, layout: Layout): Layout {
  return layout.json.layoutOf(json, layout.listsJson ? json : owner);
}

/** Visits the members of `data` that may leave, transformed. `data` is `owner`, or what its `toJSON()` gave. */
export function eachMember(data: object, owner: object, layout: Layout, visit: Visitor): void {
  const source = withoutStore(data as Members);
  const { members, listed, others } = layout;
  let found = 0;
  // V8 reads a member faster in this loop than by a name from `Object.keys`.
  for (const key in source) {
    if (!Object.prototype.hasOwnProperty.call(source, key)) continue;
    const member = members.get(key);
    if (member) {
      if (!member.isGetter) found++;
      const value = member.isLazy ? loadedValue(source, key) : source[key];
      if (!visitListed(key, value, member, data, owner, visit)) return;
    } else if (member === undefined && others) {
      const name = memberBehind(key, source);
      if (name === undefined || members.has(name) || layout.otherKeys?.test(name) === false) continue;
      if (layout.isLookAlike?.(source, name) && !originals.has(owner)) continue;
      if (!visit(name, source[key], others)) return;
    }
  }
  if (found === listed.length) return;

  for (const [key, member] of listed) {
    if (Object.prototype.propertyIsEnumerable.call(source, key)) continue;
    const value = inheritedValue(key, member, source, owner as Members);
    // class-transformer also asks the transform of an exposed member that is absent.
    const isPresent = value !== undefined || (member.isExposed && data === owner);
    if (isPresent && !visitListed(key, value, member, data, owner, visit)) return;
  }
}

/** A listed member that is no enumerable property: a getter that implements it, or a relation that was loaded. */
function inheritedValue(key: string, member: Member, source: Members, owner: Members): unknown {
  if (member.isLazy || `__${key}__` in source) return loadedValue(source, key);
  if (member.isPicked) return owner[key];
  const value = isPlainPrototype(Reflect.getPrototypeOf(source)) ? undefined : source[key];
  return member.isExposed && typeof value === "function" ? value.call(source) : value;
}

function visitListed(
  key: string,
  value: unknown,
  member: Member,
  data: object,
  owner: object,
  visit: Visitor,
): boolean {
  const { transform, shape, needs } = member;
  if (!transform || (needs !== undefined && !(needs in owner))) return visit(key, value, shape, member);
  const own: unknown = data === owner ? value : Reflect.get(owner, key);
  // An instance's `toJSON()` may have run the transform already, so it is never given what that changed.
  const isInstance = transform.appliesTo(owner);
  const isChanged = isInstance && own !== value && (typeof own !== "object" || own === null);
  if (isChanged || (value === undefined && !isInstance)) return visit(key, value, shape, member);
  const transformed = transform.run(isInstance ? own : value, owner);
  // What a transform makes has no declared type.
  return visit(key, transformed, transformed === value ? shape : shape.loose, member);
}
