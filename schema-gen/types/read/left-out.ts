// Optional properties and union members that a model cannot send are left out of the schema, with a warning.
import type { ts } from "../../compiler.js";
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import type { Choice } from "../origins/match.js";
import type { Tracer } from "../origins/tracer.js";
import { isDependency } from "../type-facts.js";
import { isImpossiblePrimitive } from "./brand.js";
import type { Place } from "./read-context.js";
import type { Unsendable } from "./refusals.js";

const MAX_LISTED = 5;

/** A part of a parameter that is not in the schema. */
export interface LeftOut {
  readonly place: Place;
  readonly cause: Unsendable;
}

/**
 * Whether members of a required union may be left out if they cannot be sent. That is so where the user cannot change
 * the union, because it or the member comes from a library, and where no value fits the member anyway.
 */
export function mayLeaveOut(tracer: Tracer, members: readonly Choice[], place: Place): boolean {
  const isLibrarys = (node: ts.Node | undefined) =>
    node !== undefined && isDependency(node.getSourceFile()) && !tracer.isPlatform(node);
  return (
    isLibrarys(place.declaration) ||
    members.some(
      ({ type }) =>
        isLibrarys(type.getSymbol()?.declarations?.[0]) || isImpossiblePrimitive(tracer.checker, type),
    )
  );
}

/** The one warning for all that was left out of the parameter at `root`. */
export function leftOutWarning(root: Place, parts: readonly LeftOut[]): Diagnostic {
  const byName = new Map<string, string>();
  for (const { place, cause } of parts) {
    const path = place.path ? `\`${place.path.replace(/^\./, "")}\`` : "its type";
    const name = place.isUnionMember ? `a member of the union in ${path}` : path;
    // A failure is remembered, so its place may be that of an earlier use of the same type.
    const inner = cause.place.path.startsWith(place.path) ? cause.place.path.slice(place.path.length) : "";
    const subject = inner ? `its \`${inner.replace(/^\./, "")}\`` : "it";
    if (!byName.has(name))
      byName.set(name, `${name} (${subject} ${cause.reason.replace(/, which .*$/, "")})`);
  }
  const listed = [...byName.values()].slice(0, MAX_LISTED).join("; ");
  const more = byName.size > MAX_LISTED ? `; and ${byName.size - MAX_LISTED} more` : "";
  return diagnosticAt(
    root.root,
    "warning",
    `${root.subject} has parts that a model cannot send, which are left out of the schema: ${listed}${more}.`,
    "If the method needs them, set them in the method. To silence this, remove them with `Omit<>`, or tag them `@internal`.",
  );
}
