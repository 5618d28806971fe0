import { equalJson, isObject } from "../json/json.js";
import { keywords } from "./keywords.js";
import { allowsType, itemSchema, kindOf, type Rules, type Schema } from "./rules.js";
import { combines, unionsOf, type SchemaGraph } from "./schema-graph.js";

/**
 * Says whether a part of a value fits a part of a schema. ajv's validator decides on the whole, and has the last
 * word; repair and feedback must ask about one member of a union at a time, and without generating code.
 * Verdicts are remembered, which keeps nested unions linear, so a judge serves one call only.
 */
export class SchemaInterpreter {
  private readonly verdicts = new Map<Rules, Map<unknown, boolean>>();

  constructor(
    readonly graph: SchemaGraph,
    /** Whether an `integer` must lie within ±2^53. */
    readonly safeIntegersOnly = false,
  ) {}

  accepts(schema: Schema | undefined, value: unknown): boolean {
    if (typeof schema !== "object") return schema !== false;
    if (typeof value !== "object" && schema.$ref === undefined) return this.decide(schema, value);
    let verdicts = this.verdicts.get(schema);
    if (!verdicts) this.verdicts.set(schema, (verdicts = new Map()));
    let verdict = verdicts.get(value);
    if (verdict === undefined) verdicts.set(value, (verdict = this.decide(schema, value)));
    return verdict;
  }

  /** Whether the value passes the keywords that hold no schema and name no property. */
  fitsItself(rules: Rules, value: unknown): boolean {
    if (!allowsType(rules, kindOf(value)) && !(this.isInteger(value) && allowsType(rules, "integer")))
      return false;
    if (rules.const !== undefined && !equalJson(rules.const, value)) return false;
    if (rules.enum && !keywords.enum(value, rules.enum)) return false;
    const { formats } = this.graph;
    if (rules.format && Object.hasOwn(formats, rules.format) && !formats[rules.format]?.(value)) return false;
    if (typeof value === "number") {
      return (
        within(value, rules.minimum, rules.maximum) &&
        value > (rules.exclusiveMinimum ?? -Infinity) &&
        value < (rules.exclusiveMaximum ?? Infinity) &&
        (rules.multipleOf === undefined || keywords.multipleOf(value, rules.multipleOf))
      );
    }
    if (typeof value === "string") {
      return (
        keywords.minLength(value, rules.minLength ?? 0) &&
        keywords.maxLength(value, rules.maxLength ?? Infinity) &&
        (rules.pattern === undefined || this.graph.matches(rules.pattern, value))
      );
    }
    if (Array.isArray(value)) {
      return (
        within(value.length, rules.minItems, rules.maxItems) &&
        (!rules.uniqueItems || keywords.uniqueItems(value))
      );
    }
    return !isObject(value) || within(Object.keys(value).length, rules.minProperties, rules.maxProperties);
  }

  /** Whether enough items, and not too many, fit `contains`. */
  containsEnough(rules: Rules, items: readonly unknown[]): boolean {
    if (rules.contains === undefined) return true;
    const count = items.filter((item) => this.accepts(rules.contains, item)).length;
    return within(count, rules.minContains ?? 1, rules.maxContains);
  }

  /** The schemas that `if` and `dependentSchemas` bring in for this value. */
  conditionals(rules: Rules, value: unknown): Schema[] {
    const schemas: Schema[] = [];
    if (rules.if !== undefined)
      schemas.push((this.accepts(rules.if, value) ? rules.then : rules.else) ?? true);
    if (rules.dependentSchemas && isObject(value)) {
      for (const [key, schema] of Object.entries(rules.dependentSchemas)) {
        if (Object.hasOwn(value, key)) schemas.push(schema);
      }
    }
    return schemas;
  }

  /** The keys that `required` and `dependentRequired` demand of this object. */
  requiredKeys(rules: Rules, object: object): readonly string[] {
    if (!rules.dependentRequired) return rules.required ?? [];
    const dependent = Object.entries(rules.dependentRequired).filter(([key]) => Object.hasOwn(object, key));
    return [...(rules.required ?? []), ...dependent.flatMap(([, keys]) => keys)];
  }

  /** The schemas that a property or an item of `parent` must fit under `rules`' own keywords. */
  childSchemas(rules: Rules, parent: object, key: string | number): Schema[] {
    const isItem = typeof key === "number";
    const item = isItem ? itemSchema(rules, key) : undefined;
    const schemas = isItem ? (item === undefined ? [] : [item]) : this.graph.propertySchemas(rules, key);
    const rest = isItem ? rules.unevaluatedItems : rules.unevaluatedProperties;
    return rest === undefined || this.evaluates(rules, parent, key) ? schemas : [rest];
  }

  private evaluates(rules: Rules, parent: object, key: string | number): boolean {
    const isItem = typeof key === "number";
    if (isItem ? itemSchema(rules, key) !== undefined : this.graph.propertySchemas(rules, key).length > 0)
      return true;
    if (isItem && rules.contains !== undefined && this.accepts(rules.contains, (parent as unknown[])[key]))
      return true;
    const passed = [...unionsOf(rules).flat(), rules.if ?? false].filter((schema) =>
      this.accepts(schema, parent),
    );
    return [...this.graph.conjuncts(rules), ...this.conditionals(rules, parent), ...passed].some(
      (schema) =>
        typeof schema === "object" &&
        ((isItem ? schema.unevaluatedItems : schema.unevaluatedProperties) !== undefined ||
          this.evaluates(schema, parent, key)),
    );
  }

  private decide(rules: Rules, value: unknown): boolean {
    if (!this.fitsItself(rules, value)) return false;
    if (combines(rules) && !this.fitsCombinations(rules, value)) return false;
    if (Array.isArray(value)) {
      return (
        this.containsEnough(rules, value) && value.every((item, at) => this.fitsChild(rules, value, at, item))
      );
    }
    return (
      !isObject(value) ||
      (this.requiredKeys(rules, value).every((key) => Object.hasOwn(value, key)) &&
        Object.keys(value).every(
          (key) => this.accepts(rules.propertyNames, key) && this.fitsChild(rules, value, key, value[key]),
        ))
    );
  }

  private fitsCombinations(rules: Rules, value: unknown): boolean {
    const fits = (schema: Schema): boolean => this.accepts(schema, value);
    if (rules.$ref !== undefined && !fits(this.graph.target(rules.$ref))) return false;
    if (rules.allOf && !rules.allOf.every(fits)) return false;
    if (rules.anyOf && !rules.anyOf.some(fits)) return false;
    if (rules.oneOf && rules.oneOf.filter(fits).length !== 1) return false;
    if (rules.not !== undefined && fits(rules.not)) return false;
    return this.conditionals(rules, value).every(fits);
  }

  private fitsChild(rules: Rules, parent: object, key: string | number, child: unknown): boolean {
    for (const schema of this.childSchemas(rules, parent, key))
      if (!this.accepts(schema, child)) return false;
    return true;
  }

  private isInteger(value: unknown): boolean {
    return this.safeIntegersOnly ? Number.isSafeInteger(value) : Number.isInteger(value);
  }
}

function within(value: number, least = -Infinity, most = Infinity): boolean {
  return value >= least && value <= most;
}
