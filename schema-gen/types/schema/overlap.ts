// At run time the first member of a union that accepts a value decides what it is converted to. That is only right
// if every other member that accepts it would convert it the same way. In doubt, two schemas are taken to overlap.
import { checkValue } from "../../../src/arguments/validate/check-value.js";
import { isObject } from "../../../src/json/json.js";
import { idOf } from "../type-facts.js";
import type { Draft } from "./model.js";
import { alternativesOf, kindsOf, type Definitions } from "./subschemas.js";

/** Two schemas that both accept the value at `path`, but convert it differently. */
export interface Clash {
  readonly path: string;
  readonly readings: readonly [Draft, Draft];
}

const ANYTHING: Draft = {};
const NOTHING: Draft = { not: {} };

// No string is of two of these kinds.
const DISJOINT = ["date", "uri", "digits", "email", "uuid"];

/** Finds a value that two members of `union` both accept, but hand to the method differently. */
export function findClash(
  union: Draft,
  definitions: Definitions,
  onComparison: () => void,
): Clash | undefined {
  const compared = new Set<string>();
  const overlaps = new Map<string, boolean>();
  const pairs = (left: Draft, right: Draft) =>
    alternativesOf(left, definitions).flatMap((a) =>
      alternativesOf(right, definitions).map((b) => [a, b] as const),
    );

  function overlap(a: Draft, b: Draft): boolean {
    const key = `${idOf(a)}:${idOf(b)}`;
    const known = overlaps.get(key);
    if (known !== undefined) return known;
    onComparison();
    overlaps.set(key, true);
    const kinds = kindsOf(a, definitions).filter((kind) => kindsOf(b, definitions).includes(kind));
    const result =
      kinds.length > 0 &&
      sharesValue(a, b) &&
      counterparts(a, b).every(
        ({ left, right, required }) => !required || pairs(left, right).some(([x, y]) => overlap(x, y)),
      );
    overlaps.set(key, result);
    return result;
  }

  function clash(left: Draft, right: Draft, path: string): Clash | undefined {
    for (const [a, b] of pairs(left, right)) {
      const key = `${idOf(a)}:${idOf(b)}`;
      if (a === b || compared.has(key) || !overlap(a, b)) continue;
      compared.add(key);
      if (a.$convert !== b.$convert) return { path, readings: [a, b] };
      for (const { left, right, step } of counterparts(a, b)) {
        const found = clash(left, right, path + step);
        if (found) return found;
      }
    }
    return undefined;
  }

  const members = union.anyOf ?? [];
  for (const [index, left] of members.entries()) {
    for (const right of members.slice(index + 1)) {
      const found = clash(left, right, "");
      if (found) return found;
    }
  }
  return undefined;
}

function sharesValue(a: Draft, b: Draft): boolean {
  const listed = (schema: Draft) =>
    "const" in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
  const [left, right] = [listed(a), listed(b)];
  if (left && right) return left.some((value) => right.includes(value));
  const values = left ?? right;
  if (values) return values.some((value) => checkValue(left ? b : a, value).length === 0);
  if (Number(a.minItems) > Number(b.maxItems) || Number(b.minItems) > Number(a.maxItems)) return false;
  const texts = [textKind(a), textKind(b)];
  if (texts.includes("base64"))
    return !texts.some((text) => text && text !== "digits" && DISJOINT.includes(text));
  return texts[0] === texts[1] || !texts.every((text) => text && DISJOINT.includes(text));
}

function textKind({ type, format, $convert }: Draft): string | undefined {
  if (type !== "string") return undefined;
  if ($convert === "bigint") return "digits";
  if ($convert === "bytes" || $convert === "buffer") return "base64";
  return format === "date-time" ? "date" : (format as string | undefined);
}

/** The schemas that `a` and `b` have for each property or element of one value. */
function counterparts(a: Draft, b: Draft): { step: string; left: Draft; right: Draft; required: boolean }[] {
  if (a.type === "array" || b.type === "array") {
    const prefix = (schema: Draft) => (schema.prefixItems as Draft[] | undefined) ?? [];
    const at = (schema: Draft, index: number) =>
      index >= Number(schema.maxItems)
        ? NOTHING
        : (prefix(schema)[index] ?? (schema.items as Draft) ?? ANYTHING);
    return Array.from({ length: Math.max(prefix(a).length, prefix(b).length) + 1 }, (_, index) => ({
      step: "[]",
      left: at(a, index),
      right: at(b, index),
      required: index < Number(a.minItems) || index < Number(b.minItems),
    }));
  }
  if (a.type !== "object" && b.type !== "object") return [];
  const others = ({ additionalProperties: rest, patternProperties }: Draft): Draft => {
    const schema = rest === false ? NOTHING : isObject(rest) ? rest : ANYTHING;
    return isObject(patternProperties)
      ? { anyOf: [schema, ...(Object.values(patternProperties) as Draft[])] }
      : schema;
  };
  const at = (schema: Draft, name: string) =>
    (schema.properties && Object.hasOwn(schema.properties, name) && schema.properties[name]) ||
    others(schema);
  return [
    ...Object.keys({ ...a.properties, ...b.properties }).map((name) => ({
      step: `.${name}`,
      left: at(a, name),
      right: at(b, name),
      required: [a, b].some(({ required }) => required?.includes(name)),
    })),
    { step: "[key]", left: others(a), right: others(b), required: false },
  ];
}
