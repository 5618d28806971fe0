import { ContradictionFinder, type Contradiction } from "../../schema/contradictions.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import type { Path } from "../issue.js";
import { pathText } from "./feedback.js";

/** The developer's error for a contradiction in the schema of the value at `at`. */
export function unsatisfiable({ path, reason }: Contradiction, at: Path = []): Error {
  const place = pathText([...at, ...path]);
  return new Error(`no value can satisfy the schema${place && ` of \`${place}\``}: ${reason}`);
}

/** Throws if it can be shown that no arguments are valid. */
export function assertSatisfiable(graph: SchemaGraph): void {
  const contradiction = new ContradictionFinder(graph).find(graph.root);
  if (contradiction) throw unsatisfiable(contradiction);
}
