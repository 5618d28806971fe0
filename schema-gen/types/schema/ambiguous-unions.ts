import type { Conversion } from "../../../src/arguments/generated-format.js";
import { mapSubschemas, subschemasOf } from "../../../src/schema/subschemas.js";
import { ReadAborted, type Refusal } from "../read/refusals.js";
import type { Draft } from "./model.js";
import { findClash, type Clash } from "./overlap.js";
import type { Definitions } from "./subschemas.js";

const CONVERTED: Readonly<Record<Conversion, string>> = {
  date: "a `Date`",
  url: "a `URL`",
  bigint: "a `bigint`",
  set: "a `Set`",
  map: "a `Map`",
  bytes: "a `Uint8Array`",
  buffer: "a `Buffer`",
};

/** Each member of a union is compared with every other, so this allows some 400 members. */
const MAX_COMPARISONS = 100_000;

/** The unions that cannot be told apart, each with the root's property that leads to it. May throw `ReadAborted`. */
export function clashesIn(root: Draft, definitions: Definitions): [string | undefined, Clash][] {
  const found: [string | undefined, Clash][] = [];
  const seen = new Set<Draft>();
  let comparisons = 0;
  const count = () => {
    if (++comparisons > MAX_COMPARISONS) throw new ReadAborted();
  };
  function visit(schema: Draft, path: string, property?: string): Draft {
    const target = definitions.get(schema.$ref ?? "");
    if (target && !seen.has(target) && seen.add(target)) visit(target, path, property);
    const clash = schema.anyOf && converts(schema, definitions) && findClash(schema, definitions, count);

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

/** Whether any value in a schema is converted. */
function converts(schema: Draft, definitions: Definitions): boolean {
  const reached = new Set([schema]);
  for (const each of reached) {
    if (each.$convert) return true;
    const target = definitions.get(each.$ref ?? "");
    for (const inner of target ? [target] : subschemasOf<Draft>(each)) reached.add(inner);
  }
  return false;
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
