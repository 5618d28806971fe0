import { cached } from "../json/cached.js";
import { isObject, type JsonSchema } from "../json/json.js";
import { invalidSchema } from "./check-schema.js";
import type { Dialect } from "./dialect.js";
import { makeStrict } from "./make-strict.js";
import { objectRoot } from "./object-root.js";
import { renameProperties, type Renamed } from "./property-names.js";
import { replaceOneOf } from "./replace-one-of.js";
import { SchemaProblem, type SchemaTree } from "./schema-node.js";
import { type Budget, costOf } from "./strict-limits.js";
import { toTree } from "./to-tree.js";
import { type Moved, type WireSchema, writeSchema } from "./write-schema.js";

/** A schema in one dialect. It is shared between requests, so copy `schema` before handing it out. */
export interface Converted extends Omit<Renamed, "tree"> {
  readonly schema: WireSchema;
  readonly moved: readonly Moved[];
  /** What it takes of a request's budget, if it is sent strict. */
  readonly cost: Budget;
}

const cache = new WeakMap<JsonSchema, Map<Dialect, Converted | SchemaProblem>>();

function convert(parameters: JsonSchema, dialect: Dialect): Converted {
  const rooted = objectRoot(toTree(parameters));
  let tree: SchemaTree = replaceOneOf(rooted, dialect.takes("oneOf", []));
  if (dialect.strict) {
    tree = makeStrict({ ...rooted, ...tree }, dialect.strict.requireAll);
    dialect.strict.checkLimits(tree);
  }
  tree = dialect.prepare?.(tree) ?? tree;
  const { tree: named, ...names } = renameProperties(tree, dialect.propertyNames);
  return { ...writeSchema(named, dialect), ...names, cost: costOf(tree) };
}

function attempt(parameters: JsonSchema, dialect: Dialect): Converted | SchemaProblem {
  try {
    // As JSON, which is what a provider would get: without `undefined`, and never an object that holds itself.
    return convert(JSON.parse(JSON.stringify(parameters)) as JsonSchema, dialect);
  } catch (error) {
    if (error instanceof SchemaProblem) return error;
    return invalidSchema("", `it cannot be read as JSON Schema: ${String(error).split("\n")[0]}`);
  }
}

/** `parameters` in a dialect, or why it has no such form. The work is done once for each schema object. */
export function convertSchema(parameters: JsonSchema, dialect: Dialect): Converted | SchemaProblem {
  if (!isObject(parameters)) return invalidSchema("", "`parameters` must be an object");
  const known = cached(cache, parameters, () => new Map());
  return cached(known, dialect, () => attempt(parameters, dialect));
}
