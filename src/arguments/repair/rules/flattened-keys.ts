import { isObject, setOwn } from "../../../json/json.js";
import type { SchemaGraph } from "../../../schema/schema-graph.js";
import { isConstraining, itemSchema, type Schema } from "../../../schema/schema-object.js";
import type { Path } from "../../issue.js";
import { repaired } from "../outcome.js";
import type { KeyRule } from "../rule.js";

type Members = Record<string, unknown>;

const FLAT_KEY = /^[^.[\]]+(?:\.[^.[\]]+|\[[^.[\]]+\])+$/;
const MAX_KEY_LENGTH = 256;

/** `"frame.width"` and `"polls[0].topic"` for nested objects and arrays, where the schema describes that path. */
export const flattenedKeys: KeyRule = (object, schema, context) => {
  const { graph } = context;
  const paths = new Map<string, Path>();
  for (const key of Object.keys(object)) {
    if (key.length > MAX_KEY_LENGTH || !FLAT_KEY.test(key)) continue;
    const path = pathOf(key, schema, graph);
    if (!path) continue;
    context.spend(path.length);
    paths.set(key, path);
  }
  if (paths.size === 0) return undefined;

  const root = Object.fromEntries(Object.entries(object).filter(([key]) => !paths.has(key)));
  // The objects made here, which alone may be changed. One that stands for an array has its parent and key.
  const made = new Set<unknown>();
  const arrays: [parent: Members, key: string][] = [];
  for (const [flatKey, path] of paths) {
    let parent = root;
    for (const [at, step] of path.entries()) {
      const key = String(step);
      const isLast = at === path.length - 1;
      const isArray = typeof path[at + 1] === "number";
      const existing = Object.hasOwn(parent, key) ? parent[key] : undefined;
      // Two values for one place.
      if (existing !== undefined && (isLast || !isObject(existing))) return undefined;
      if (isLast) setOwn(parent, key, object[flatKey]);
      else if (!made.has(existing)) {
        setOwn(parent, key, { ...(existing as Members | undefined) });
        made.add(parent[key]);
        if (isArray) arrays.push([parent, key]);
      }
      parent = parent[key] as Members;
    }
  }
  for (const [parent, key] of arrays.reverse()) {
    const members = parent[key] as Members;
    if (!Object.keys(members).every((index, at) => index === String(at))) return undefined;
    setOwn(parent, key, Object.values(members));
  }
  return repaired("flattened-keys", "read keys with dots or brackets as nested values", root);
};

/** The steps of a flat key, if the schema allows no other reading of it. A step into an array is a number. */
function pathOf(flatKey: string, root: Schema, graph: SchemaGraph): Path | undefined {
  const names = flatKey.split(/[.[\]]+/).filter(Boolean);
  if (graph.isRecord(root) || graph.knowsKey(root, flatKey) || !graph.knowsKey(root, names[0] ?? ""))
    return undefined;
  const path: (string | number)[] = [];
  let schemas = [root];
  for (const [at, name] of names.entries()) {
    // Where the schema is silent, the rest may be one key with dots in it. So it may where it declares such a key.
    const rest = `${names.slice(at).join(".")}.`;
    const isRival = (key: string): boolean => key.includes(".") && rest.startsWith(`${key}.`);
    if (schemas.length === 0 || schemas.some((schema) => graph.possibleKeys(schema).some(isRival)))
      return undefined;
    const isIndex = /^(?:0|[1-9]\d*)$/.test(name) && schemas.some((schema) => graph.takes(schema, "array"));
    if (isIndex && schemas.some((schema) => graph.takes(schema, "object"))) return undefined;
    path.push(isIndex ? Number(name) : name);
    const children = schemas
      .flatMap((schema) => graph.reachable(schema))
      .flatMap((node) => (isIndex ? [itemSchema(node, Number(name))] : graph.propertySchemas(node, name)));
    schemas = [...new Set(children.filter(isConstraining))];
  }
  return path;
}
