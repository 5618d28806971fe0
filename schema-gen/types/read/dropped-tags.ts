import { ts } from "../../compiler.js";
import type { Kind } from "../docs/tag-names.js";
import type { Choice } from "../origins/match.js";
import { isUntraced } from "../origins/origin.js";
import { tagAtRisk } from "../origins/tags-at-risk.js";
import type { Tracer } from "../origins/tracer.js";
import { partsOf } from "../type-facts.js";
import type { Place } from "./read-context.js";
import { locationOf, type Refusal } from "./refusals.js";
import { strippedComments } from "./stripped-comments.js";

const REMEDY = "Write the type out here, instead of computing it.";

/** The refusal of a type that is known to have lost the tags on `node`. */
export function lostTags(node: ts.Node): Refusal {
  return [`has a type through which the tags at ${locationOf(node)} cannot be followed`, REMEDY];
}

/** The refusal of a type whose comments were removed, or that could not be traced and may have had tags that apply to it. */
export function droppedTags(tracer: Tracer, choices: Choice[], place: Place): Refusal | undefined {
  const nodes = [
    place.declaration,
    ...choices.flatMap(({ origin }) => origin.leaves.map(({ node }) => node)),
  ];
  const stripped = nodes.map((node) => node && strippedComments(tracer.program, node)).find(Boolean);
  if (stripped) return stripped;
  for (const { type, origin } of choices) {
    const kind = isUntraced(origin) ? kindOf(tracer.checker, type) : undefined;
    const tag = kind && tagAtRisk(tracer, place.written ?? [], kind);
    if (!tag) continue;
    const cause = `has a type that tags cannot be followed through, so it may lack one such as the \`@${tag.name}\` at ${locationOf(tag.node)}`;
    return [cause, REMEDY];
  }
  return undefined;
}

function kindOf(checker: ts.TypeChecker, type: ts.Type): Kind | undefined {
  const has = (flag: ts.TypeFlags) => partsOf(type).some(({ flags }) => flags & flag);
  if (has(ts.TypeFlags.Number)) return "number";
  if (has(ts.TypeFlags.String)) return "string";
  return checker.isArrayType(type) ? "array" : undefined;
}
