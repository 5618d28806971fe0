import { cached, MAX_HASHED_LENGTH } from "../json/cached.js";
import { equalJson, isObject } from "../json/json.js";
import { keywords } from "./keywords.js";
import { allowsType, itemSchema, kindOf, type SchemaObject, type Schema } from "./schema-object.js";
import { unionsOf, type SchemaGraph } from "./schema-graph.js";

/** A verdict that took fewer checks than this is made again when asked for. Caching them all would outgrow the value. */
const MIN_CACHED_COST = 32;

/**
 * Validates any part of a value against any part of a schema. ajv's validator decides on the whole, and has the last
 * word; repair and feedback must ask about one member of a union at a time, and without generating code.
 * Verdicts are cached by the value's identity, which keeps nested unions linear, so an instance serves one call only.
 */
export class SchemaInterpreter {
  private readonly verdicts = new Map<SchemaObject, Map<unknown, boolean>>();
  /** The number of checks so far, without those behind a cached verdict. */
  private cost = 0;

  constructor(
    readonly graph: SchemaGraph,
    /** Whether an `integer` must lie within ±2^53. */
    readonly safeIntegersOnly = false,
  ) {}

  accepts(schema: Schema | undefined, value: unknown): boolean {
    const before = ++this.cost;
    if (typeof schema !== "object") return schema !== false;
    const known = this.verdicts.get(schema)?.get(value);
    if (known !== undefined) return known;
    const verdict = this.decide(schema, value);
    if (typeof value === "string" && value.length > MAX_HASHED_LENGTH) this.cost += MIN_CACHED_COST;
    else if (this.cost - before >= MIN_CACHED_COST) {
      cached(this.verdicts, schema, () => new Map()).set(value, verdict);
      this.cost = before;
    }
    return verdict;
  }

  /** Whether the value passes the keywords that hold no schema and name no property. */
  fitsItself(node: SchemaObject, value: unknown): boolean {
    if (typeof value === "bigint") return false;
    if (!allowsType(node, kindOf(value)) && !(this.isInteger(value) && allowsType(node, "integer")))
      return false;
    if (node.const !== undefined && !equalJson(node.const, value)) return false;
    if (node.enum && !keywords.enum(value, node.enum)) return false;
    const { formats } = this.graph;
    if (node.format && Object.hasOwn(formats, node.format) && !formats[node.format]?.(value)) return false;
    if (typeof value === "number") {
      return (
        within(value, node.minimum, node.maximum) &&
        value > (node.exclusiveMinimum ?? -Infinity) &&
        value < (node.exclusiveMaximum ?? Infinity) &&
        (node.multipleOf === undefined || keywords.multipleOf(value, node.multipleOf))
      );
    }
    if (typeof value === "string") {
      return (
        keywords.minLength(value, node.minLength ?? 0) &&
        keywords.maxLength(value, node.maxLength ?? Infinity) &&
        (node.pattern === undefined || this.graph.matches(node.pattern, value))
      );
    }
    if (Array.isArray(value)) {
      if (node.uniqueItems) this.cost += MIN_CACHED_COST;
      return (
        within(value.length, node.minItems, node.maxItems) &&
        (!node.uniqueItems || keywords.uniqueItems(value))
      );
    }
    if (!isObject(value) || (node.minProperties ?? node.maxProperties) === undefined) return true;
    const count = Object.keys(value).length;
    this.cost += count;
    return within(count, node.minProperties, node.maxProperties);
  }

  /** Whether enough items, and not too many, fit `contains`. */
  containsEnough(node: SchemaObject, items: readonly unknown[]): boolean {
    if (node.contains === undefined) return true;
    const count = items.filter((item) => this.accepts(node.contains, item)).length;
    return within(count, node.minContains ?? 1, node.maxContains);
  }

  /** The schemas that `if` and `dependentSchemas` bring in for this value. */
  conditionals(node: SchemaObject, value: unknown): Schema[] {
    const schemas: Schema[] = [];
    if (node.if !== undefined) schemas.push((this.accepts(node.if, value) ? node.then : node.else) ?? true);
    if (node.dependentSchemas && isObject(value)) {
      for (const [key, schema] of Object.entries(node.dependentSchemas)) {
        if (Object.hasOwn(value, key)) schemas.push(schema);
      }
    }
    return schemas;
  }

  /** The keys that `required` and `dependentRequired` demand of this object. */
  requiredKeys(node: SchemaObject, object: object): readonly string[] {
    if (!node.dependentRequired) return node.required ?? [];
    const dependent = Object.entries(node.dependentRequired).filter(([key]) => Object.hasOwn(object, key));
    return [...(node.required ?? []), ...dependent.flatMap(([, keys]) => keys)];
  }

  /** The schemas that a property or an item of `parent` must fit under `node`'s own keywords. */
  childSchemas(node: SchemaObject, parent: object, key: string | number): Schema[] {
    const isItem = typeof key === "number";
    const item = isItem ? itemSchema(node, key) : undefined;
    const schemas = isItem ? (item === undefined ? [] : [item]) : this.graph.propertySchemas(node, key);
    const rest = isItem ? node.unevaluatedItems : node.unevaluatedProperties;
    return rest === undefined || this.evaluates(node, parent, key) ? schemas : [rest];
  }

  private evaluates(node: SchemaObject, parent: object, key: string | number): boolean {
    const isItem = typeof key === "number";
    if (isItem ? itemSchema(node, key) !== undefined : this.graph.propertySchemas(node, key).length > 0)
      return true;
    if (isItem && node.contains !== undefined && this.accepts(node.contains, (parent as unknown[])[key]))
      return true;
    const passed = [...unionsOf(node).flat(), node.if ?? false].filter((schema) =>
      this.accepts(schema, parent),
    );
    return [...this.graph.conjuncts(node), ...this.conditionals(node, parent), ...passed].some(
      (schema) =>
        typeof schema === "object" &&
        ((isItem ? schema.unevaluatedItems : schema.unevaluatedProperties) !== undefined ||
          this.evaluates(schema, parent, key)),
    );
  }

  private decide(node: SchemaObject, value: unknown): boolean {
    if (!this.fitsItself(node, value)) return false;
    if (!this.fitsCombinations(node, value)) return false;
    if (Array.isArray(value)) {
      return (
        this.containsEnough(node, value) && value.every((item, at) => this.fitsChild(node, value, at, item))
      );
    }
    if (!isObject(value)) return true;
    if (!this.requiredKeys(node, value).every((key) => Object.hasOwn(value, key))) return false;
    const keys = Object.keys(value);
    this.cost += keys.length;
    return keys.every(
      (key) => this.accepts(node.propertyNames, key) && this.fitsChild(node, value, key, value[key]),
    );
  }

  private fitsCombinations(node: SchemaObject, value: unknown): boolean {
    const fits = (schema: Schema): boolean => this.accepts(schema, value);
    if (node.$ref !== undefined && !fits(this.graph.target(node.$ref))) return false;
    if (node.allOf && !node.allOf.every(fits)) return false;
    if (node.anyOf && !node.anyOf.some(fits)) return false;
    if (node.oneOf && node.oneOf.filter(fits).length !== 1) return false;
    if (node.not !== undefined && fits(node.not)) return false;
    return this.conditionals(node, value).every(fits);
  }

  private fitsChild(node: SchemaObject, parent: object, key: string | number, child: unknown): boolean {
    return this.childSchemas(node, parent, key).every((schema) => this.accepts(schema, child));
  }

  private isInteger(value: unknown): boolean {
    return this.safeIntegersOnly ? Number.isSafeInteger(value) : Number.isInteger(value);
  }
}

function within(value: number, least = -Infinity, most = Infinity): boolean {
  return value >= least && value <= most;
}
