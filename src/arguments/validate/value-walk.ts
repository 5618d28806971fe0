import { cached } from "../../json/cached.js";
import { isObject, setOwn } from "../../json/json.js";
import { SchemaInterpreter } from "../../schema/interpreter.js";
import { itemSchema, type SchemaObject, type Schema } from "../../schema/schema-object.js";
import { unionsOf, type SchemaGraph } from "../../schema/schema-graph.js";
import { subschemasOf } from "../../schema/subschemas.js";

/** The nodes from which one that `isWanted` can be reached, so that a walk can skip all others. */
export function nodesLeadingTo(graph: SchemaGraph, isWanted: (node: SchemaObject) => boolean): Set<Schema> {
  const parents = new Map<Schema, SchemaObject[]>([[graph.root, []]]);
  const leading = new Set<Schema>();
  for (const node of parents.keys()) {
    if (typeof node === "boolean") continue;
    if (isWanted(node)) leading.add(node);
    for (const child of [
      ...graph.conjuncts(node),
      ...subschemasOf(node, "value"),
      ...subschemasOf(node, "member"),
    ]) {
      if (typeof child === "object" && !parents.get(child)?.push(node)) parents.set(child, [node]);
    }
  }
  for (const schema of leading) parents.get(schema)?.forEach((parent) => leading.add(parent));
  return leading;
}

/** Walks a valid value together with its schema, and may change it in place. It enters only the schemas in `nodes`. */
export abstract class ValueWalk {
  /** The keys from the root to the current value. */
  protected readonly path: (string | number)[] = [];
  private visited: Map<string, Set<unknown>> | undefined;
  private interpreter: SchemaInterpreter | undefined;

  constructor(
    protected readonly graph: SchemaGraph,
    private readonly nodes: ReadonlySet<Schema | undefined>,
  ) {}

  /** Chooses which member of a union to follow, among those that accept the value. */
  protected abstract follow(accepting: Schema[]): Schema | undefined;

  /** What takes the value's place, after its members were visited. */
  protected abstract leave(node: SchemaObject, value: unknown): unknown;

  visit(schema: Schema | undefined, value: unknown): unknown {
    if (typeof schema !== "object" || !this.nodes.has(schema)) return value;
    if (schema.$ref !== undefined && typeof value === "object") {
      // Two parts of a recursive schema may describe the same child, which would double the work at each level.
      const seen = cached((this.visited ??= new Map<string, Set<unknown>>()), schema.$ref, () => new Set());
      if (seen.size === seen.add(value).size) return value;
    }
    const beside = this.beside(schema, value);
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) value[at] = this.child(itemSchema(schema, at), at, value[at]);
    } else if (isObject(value)) {
      for (const key of Object.keys(value)) {
        for (const property of this.graph.propertySchemas(schema, key)) {
          if (this.nodes.has(property)) setOwn(value, key, this.child(property, key, value[key]));
        }
      }
    }
    for (const other of beside) value = this.visit(other, value);
    return this.leave(schema, value);
  }

  /** The schemas that apply to the same value. They are chosen before anything in it changes. */
  private beside(node: SchemaObject, value: unknown): (Schema | undefined)[] {
    const schemas: (Schema | undefined)[] = node.$ref || node.allOf ? this.graph.conjuncts(node) : [];
    if (!node.anyOf && !node.oneOf && node.if === undefined && !node.dependentSchemas) return schemas;
    const interpreter = (this.interpreter ??= new SchemaInterpreter(this.graph));
    const chosen = unionsOf(node).map((members) =>
      this.follow(members.filter((one) => interpreter.accepts(one, value))),
    );
    return [...schemas, ...chosen, ...interpreter.conditionals(node, value)];
  }

  private child(schema: Schema | undefined, key: string | number, value: unknown): unknown {
    this.path.push(key);
    const visited = this.visit(schema, value);
    this.path.pop();
    return visited;
  }
}
