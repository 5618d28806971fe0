import type { HidePlan } from "../../../src/arguments/hide-plan.js";
import type { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import type { Tracer } from "../origins/tracer.js";
import { resultTypes, returnedTypes, unwrapToolResult } from "../result-types.js";
import { streamItems } from "../stream-types.js";
import { definedMembers, isDependency, isPrimitive } from "../type-facts.js";
import type { InstanceClasses } from "./instance-classes.js";
import { HidePlanner } from "./planner.js";
import { returnedObjects } from "./returned-objects.js";
import { toPlan } from "./rule-graph.js";

/** What to remove from a tool's results. `depth` is set if the type was only followed that many levels down. */
export function planHiding(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  instanceClasses: InstanceClasses,
): { plan: HidePlan | undefined; depth: number | undefined; warnings: Diagnostic[] } {
  const results = resultTypes(tracer.checker, signature).flatMap(definedMembers);
  // Without an annotation, `results` has the types of the `return` expressions already.
  const returned =
    declaration.type && !results.every(isPrimitive) ? returnedTypes(tracer.checker, declaration) : [];
  const planner = new HidePlanner(
    tracer,
    instanceClasses,
    returnedObjects(tracer.checker, results, returned),
  );
  const plain: ts.Type[] = [];
  const drained: ts.Type[] = [];
  for (const type of results.flatMap((each) => unwrapToolResult(tracer.checker, each))) {
    const items = streamItems(tracer.checker, type, declaration);
    drained.push(...(items ?? []));
    // A user's own type may only look like a stream, as a store with a `subscribe` method does.
    const isFromLibrary = type
      .getSymbol()
      ?.declarations?.some((node) => tracer.isPlatform(node) || isDependency(node.getSourceFile()));
    if (!items || !isFromLibrary) plain.push(type);
  }
  const root = planner.nodeFor(plain, drained);
  const depth = planner.fillAll();
  return { plan: toPlan(root), depth, warnings: planner.warnings };
}
