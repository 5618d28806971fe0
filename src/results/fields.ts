// The fields of a tool's result, from its output schema or from the plan of its return type.
import { cached } from "../json/cached.js";
import { isObject, type JsonSchema } from "../json/json.js";
import type { Shape } from "../output/shape.js";
import { RefResolver } from "../schema/ref-resolver.js";
import { subschemasOf } from "../schema/subschemas.js";

/** The members of the objects at one place in a result. Arrays are looked through. Types may be recursive, so it is lazy. */
export interface Fields {
  readonly named: ReadonlyMap<string, () => Fields>;
  /** Gives the fields of any other member, unless there can be none of that name. */
  other(name: string): Fields | undefined;
}

/** What one schema or rule says, in terms of further ones. */
interface Parts<Node> {
  /** Those that describe the same value, or the items of an array. */
  readonly same: readonly Node[];
  readonly members: readonly (readonly [string, Node | null])[];
  /** Given if it may have other members. */
  readonly others?: Node | null | undefined;
  readonly hidden?: readonly string[];
}

/** The fields that an output schema names. An object that names some has no others, unless it says what they are. */
export function fieldsOfSchema(root: JsonSchema): Fields {
  const resolver = new RefResolver(root);
  const anything = {};
  return fieldsOf<unknown>([root], (node) => {
    if (!isObject(node)) return { same: node === true ? [anything] : [], members: [] };
    const { $ref, properties, additionalProperties, items, prefixItems, type } = node;
    const same = [
      typeof $ref === "string" && resolver.resolve($ref, node),
      items,
      prefixItems,
      subschemasOf(node, "value"),
    ]
      .flat()
      .filter(Boolean);
    const mayBeAnyObject = !properties && same.length === 0 && [type ?? "object"].flat().includes("object");
    const others = isObject(additionalProperties)
      ? additionalProperties
      : mayBeAnyObject
        ? anything
        : undefined;
    return { same, members: Object.entries(isObject(properties) ? properties : {}), others };
  });
}

/** The fields that a return type lists. */
export function fieldsOfShape({ rules, indexes }: Shape): Fields {
  return fieldsOf(indexes, (index) => {
    const { members = {}, renamed = {}, grouped = [], getters = [], hide = [], ...rule } = rules[index] ?? {};
    if (rule.toJSON) return { same: rule.toJSON, members: [] };
    const same = [rule.items, ...(rule.anyOf ?? []).map((member) => member.rule)].filter(
      (each) => typeof each === "number",
    );
    // A renamed member is listed under both names.
    const shown = Object.entries(members).filter(
      ([name]) => !grouped.includes(name) && !getters.includes(name) && !Object.hasOwn(renamed, name),
    );
    return { same, members: shown, others: rule.like ? index : rule.values, hidden: [...hide, ...grouped] };
  });
}

function fieldsOf<Node>(roots: readonly (Node | null)[], partsOf: (node: Node) => Parts<Node>): Fields {
  const nodes = new Set(roots.filter((node) => node !== null));
  const all: Parts<Node>[] = [];
  for (const node of nodes) {
    const parts = partsOf(node);
    all.push(parts);
    for (const each of parts.same) if (each !== null) nodes.add(each);
  }
  const members = new Map<string, (Node | null)[]>();
  for (const [name, node] of all.flatMap((parts) => parts.members))
    cached(members, name, () => []).push(node);
  const others = all.flatMap((parts) => (parts.others === undefined ? [] : [parts.others]));
  const once = (some: (Node | null)[]): (() => Fields) => {
    let fields: Fields | undefined;
    return () => (fields ??= fieldsOf(some, partsOf));
  };
  const rest = once(others);
  return {
    named: new Map([...members].map(([name, some]) => [name, once(some)])),
    other: (name) =>
      others.length === 0 || all.some(({ hidden }) => hidden?.includes(name)) ? undefined : rest(),
  };
}
