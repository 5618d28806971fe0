// Optional properties and union members that a model cannot send are left out of the schema, with a warning.
import { diagnosticAt, type Diagnostic } from "../../diagnostic.js";
import { TOO_DEEP } from "./prisma.js";
import type { Place } from "./read-context.js";
import type { Unsendable } from "./refusals.js";

const MAX_LISTED = 8;

/** A part of a parameter that is not in the schema. */
export interface LeftOut {
  readonly place: Place;
  readonly cause: Pick<Unsendable, "place" | "reason">;
}

/** The one warning for all that was left out of the parameter at `root`. */
export function leftOutWarning(root: Place, parts: readonly LeftOut[]): Diagnostic {
  const quoted = (path: string) => `\`${path.replace(/^\./, "")}\``;
  const properties = parts
    .filter(({ place, cause }) => !place.isUnionMember && cause.reason !== TOO_DEEP)
    .map(({ place, cause }) => {
      // A failure is remembered, so its place may be that of an earlier use of the same type.
      const inner = cause.place.path.startsWith(place.path)
        ? cause.place.path.slice(place.path.length)
        : undefined;
      const subject = inner === undefined ? "a part of it" : inner ? `its ${quoted(inner)}` : "it";
      return `${quoted(place.path)} (${subject} ${cause.reason.replace(/, which .*$/, "")})`;
    });
  const unions = parts
    .filter(({ place }) => place.isUnionMember)
    .map(({ place }) => (place.path ? quoted(place.path) : "the parameter"));
  const relation = parts.find(({ cause }) => cause.reason === TOO_DEEP)?.place;
  const lists = [
    listed(properties),
    relation && `the optional relations of related records, such as ${quoted(relation.path)}`,
    unions.length > 0 && `some members of the union in ${listed(unions)}`,
  ];
  return diagnosticAt(
    root.root,
    "warning",
    `${root.subject} has parts that a model cannot send, which are left out of the schema: ${lists.filter(Boolean).join("; ")}.`,
    "If the method needs them, set them in the method. To silence this, take them out of the type, as with `Omit<>`.",
  );
}

function listed(all: string[]): string {
  const items = [...new Set(all)];
  const more = items.length > MAX_LISTED ? ` and ${items.length - MAX_LISTED} more` : "";
  return items.slice(0, MAX_LISTED).join(", ") + more;
}
