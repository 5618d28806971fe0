import type { Path } from "../arguments/issue.js";
import { nodesLeadingTo, ValueWalk } from "../arguments/validate/value-walk.js";
import { atPointer } from "../json/json-pointer.js";
import { isObject } from "../json/json.js";
import type { SchemaObject, Schema } from "../schema/schema-object.js";
import type { SchemaGraph } from "../schema/schema-graph.js";
import type { DtoPlan } from "./plan.js";

/** One object that stands for a DTO. */
export interface FoundDto {
  readonly plan: DtoPlan;
  readonly path: Path;
  /** Its properties as they were sent. */
  readonly sent: Record<string, unknown>;
}

/** Finds the objects in a valid JSON value that stand for DTOs, inner ones first. */
export type DtoFinder = (plain: unknown) => ReadonlyMap<Record<string, unknown>, FoundDto>;

/** The finder for one schema. */
export function dtoFinder(graph: SchemaGraph, byPointer: Readonly<Record<string, DtoPlan>>): DtoFinder {
  const byNode = new Map(
    Object.entries(byPointer).map(([pointer, plan]) => [atPointer(graph.root, pointer), plan]),
  );
  const nodes = nodesLeadingTo(graph, (node) => byNode.has(node));
  return (plain) => {
    const walk = new DtoWalk(graph, nodes, byNode);
    walk.visit(graph.root, plain);
    return walk.found;
  };
}

class DtoWalk extends ValueWalk {
  readonly found = new Map<Record<string, unknown>, FoundDto>();

  constructor(
    graph: SchemaGraph,
    nodes: ReadonlySet<Schema>,
    private readonly byNode: ReadonlyMap<unknown, DtoPlan>,
  ) {
    super(graph, nodes);
  }

  protected follow(accepting: Schema[]): Schema | undefined {
    return accepting[0];
  }

  protected leave(node: SchemaObject, value: unknown): unknown {
    const plan = this.byNode.get(node);
    if (plan && isObject(value)) this.found.set(value, { plan, sent: { ...value }, path: [...this.path] });
    return value;
  }
}
