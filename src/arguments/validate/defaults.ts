import { copyJson, isObject, setOwn } from "../../json/json.js";
import { SchemaInterpreter } from "../../schema/interpreter.js";
import type { SchemaObject, Schema } from "../../schema/schema-object.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import { nodesLeadingTo, ValueWalk } from "./value-walk.js";

/** Past this many, defaults that clash with the rest of the schema are not tried one by one. */
const MAX_RETRIES = 32;

type Default = readonly [key: string, value: unknown, schema: Schema];

/**
 * A function that fills the defaults of absent properties into a valid value, in place, and leaves it valid.
 * There is none if the schema has no default that fits its own property.
 */
export function defaultFiller(
  graph: SchemaGraph,
  isValid: (value: unknown) => boolean,
): ((value: unknown) => void) | undefined {
  const interpreter = new SchemaInterpreter(graph);
  const defaults = new Map<SchemaObject, Default[]>();
  const nodes = nodesLeadingTo(graph, (node) => {
    const found = Object.entries(node.properties ?? {}).flatMap(([key, schema]): Default[] => {
      const value = graph.parts(schema).find((part) => part.default !== undefined)?.default;
      return value !== undefined && interpreter.accepts(schema, value) ? [[key, value, schema]] : [];
    });
    if (found.length > 0) defaults.set(node, found);
    return found.length > 0;
  });
  if (nodes.size === 0) return undefined;

  return (value) => {
    const walk = new FillingWalk(graph, nodes, defaults);
    walk.visit(graph.root, value);
    const { objects, keys } = walk;
    if (keys.length === 0 || isValid(value)) return;
    // A default can fit its property and still break `oneOf`, `maxProperties` or the like.
    const retries = objects.slice(0, MAX_RETRIES).map((object, at) => {
      const key = keys[at] ?? "";
      return { object, key, filled: object[key] };
    });
    keys.forEach((key, at) => delete objects[at]?.[key]);
    for (const { object, key, filled } of retries) {
      setOwn(object, key, filled);
      if (!isValid(value)) delete object[key];
    }
  };
}

class FillingWalk extends ValueWalk {
  /** The properties that were filled, as two lists: a record for each could outgrow a large value. */
  readonly objects: Record<string, unknown>[] = [];
  readonly keys: string[] = [];
  /** The defaults being filled, whose own defaults must not lead back to them. */
  private readonly open: unknown[] = [];

  constructor(
    graph: SchemaGraph,
    nodes: ReadonlySet<Schema>,
    private readonly defaults: ReadonlyMap<SchemaObject, readonly Default[]>,
  ) {
    super(graph, nodes);
  }

  /** If two members fit, there is no telling whose defaults the model counted on. */
  protected follow(accepting: Schema[]): Schema | undefined {
    return accepting.length === 1 ? accepting[0] : undefined;
  }

  protected leave(node: SchemaObject, value: unknown): unknown {
    if (!isObject(value)) return value;
    for (const [key, fallback, schema] of this.defaults.get(node) ?? []) {
      if (Object.hasOwn(value, key) || this.open.includes(fallback)) continue;
      this.open.push(fallback);
      const filled = this.visit(schema, copyJson(fallback));
      this.open.pop();
      setOwn(value, key, filled);
      this.objects.push(value);
      this.keys.push(key);
    }
    return value;
  }
}
