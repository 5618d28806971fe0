import type { Conversion } from "../../../src/arguments/generated-format.js";
import { mapSubschemas } from "../../../src/schema/subschemas.js";
import type { Refusal } from "../read/refusals.js";
import type { Draft } from "./model.js";
import { findClash, type Clash } from "./overlap.js";
import type { Definitions } from "./subschemas.js";

const CONVERTED: Readonly<Record<Conversion | "buffer", string>> = {
  date: "a `Date`",
  url: "a `URL`",
  bigint: "a `bigint`",
  set: "a `Set`",
  map: "a `Map`",
  bytes: "a `Uint8Array`",
  buffer: "a `Buffer`",
};

/** The unions that cannot be told apart, each with the root's property that leads to it. */
export function clashesIn(root: Draft, definitions: Definitions): [string | undefined, Clash][] {
  const found: [string | undefined, Clash][] = [];
  const seen = new Set<Draft>();
  function visit(schema: Draft, path: string, property?: string): Draft {
    const target = definitions.get(schema.$ref ?? "");
    if (target && !seen.has(target) && seen.add(target)) visit(target, path, property);
    const clash = schema.anyOf && findClash(schema, definitions);
    if (clash) found.push([property, { ...clash, path: path + clash.path }]);
    if (clash) return schema;
    return mapSubschemas(schema, (inner, [keyword, name]) => {
      if (keyword === "properties") return visit(inner, `${path}.${name}`, path ? property : name);
      return keyword === "$defs" ? inner : visit(inner, keyword === "anyOf" ? path : `${path}[]`, property);
    });
  }
  visit(root, "");
  return found;
}

/** The error for a union that cannot be told apart. */
export function ambiguous({ readings }: Clash): Refusal {
  const [one, other] = readings.map(({ $convert, type }) =>
    $convert ? CONVERTED[$convert] : `a plain ${[type ?? "value"].flat().join(" or ")}`,
  );
  return [
    `is part of a union whose members cannot be told apart in JSON: it could be ${one} or ${other}`,
    "Keep one of the two, or make each an object with a literal property that says which it is.",
  ];
}
