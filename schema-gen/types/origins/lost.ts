// Where the syntax cannot be followed, the constraints in it are recorded as lost. That gives an error later on.
import { constrains } from "../docs/doc.js";
import { docsWithin } from "./fingerprint.js";
import { lostAmong, type TypeSyntax } from "./origin.js";
import type { TraceContext } from "./trace-context.js";

/** The origin of a type that was computed from `origins` in a way that cannot be followed. */
export function lostIn(tracer: TraceContext, origins: TypeSyntax[]): TypeSyntax {
  const lost = docsWithin(tracer, origins).find(([, doc]) => constrains(doc))?.[1];
  return { leaves: [], docs: [], lost: lost ?? lostAmong(origins) };
}
