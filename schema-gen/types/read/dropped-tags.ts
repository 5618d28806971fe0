import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import type { Kind } from "../docs/tag-names.js";
import type { Choice } from "../origins/match.js";
import { tagAtRisk } from "../origins/tags-at-risk.js";
import type { Tracer } from "../origins/tracer.js";
import { partsOf } from "../type-facts.js";
import type { Place } from "./reading.js";
import { locationOf, refusalAt } from "./refusals.js";

/** A warning if nothing shows how the type at `place` was written, while tags for its kind went into computing it. */
export function warnOfDroppedTags(tracer: Tracer, choices: Choice[], place: Place): Diagnostic | undefined {
  for (const { type, origin } of choices) {
    const kind = origin.leaves.length === 0 && !origin.type ? kindOf(tracer.checker, type) : undefined;
    const tag = kind && tagAtRisk(tracer, place.written ?? [], kind);
    if (!tag) continue;
    const cause = `has a type that tags cannot be followed through, so it may lack one such as the \`@${tag.name}\` at ${locationOf(tag.node)}`;
    const remedy = "Write the type out here, instead of computing it.";
    return { ...refusalAt(place, [cause, remedy]), severity: "warning" };
  }
  return undefined;
}

function kindOf(checker: ts.TypeChecker, type: ts.Type): Kind | undefined {
  const has = (flag: ts.TypeFlags) => partsOf(type).some(({ flags }) => flags & flag);
  if (has(ts.TypeFlags.Number)) return "number";
  if (has(ts.TypeFlags.String)) return "string";
  return checker.isArrayType(type) ? "array" : undefined;
}
