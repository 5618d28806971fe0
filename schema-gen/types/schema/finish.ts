import type { Conversion } from "../../../src/arguments/generated-format.js";
import { canonicalText, type JsonSchema } from "../../../src/json/json.js";
import type { Diagnostic } from "../../diagnostic.js";
import type { Doc } from "../docs/doc.js";
import type { Place, ReadContext } from "../read/read-context.js";
import { ReadAborted, ENDLESS, refusalAt, type Refusal } from "../read/refusals.js";
import { Annotator } from "./annotator.js";
import { createFormat, type Draft, type Model, type SharedType } from "./model.js";
import { findClash, type Clash } from "./overlap.js";
import { mapSubschemas, type Definitions } from "./subschemas.js";

/** A finished schema. With an error among the diagnostics the rest means nothing. */
export interface Finished {
  readonly schema: JsonSchema;
  readonly conversions?: Record<string, Conversion>;
  readonly diagnostics: Diagnostic[];
}

// Inlining can double a schema with each level of a type.
const MAX_SCHEMAS = 100_000;

const CONVERTED: Readonly<Record<Conversion, string>> = {
  date: "a `Date`",
  url: "a `URL`",
  bigint: "a `bigint`",
  set: "a `Set`",
  map: "a `Map`",
  bytes: "a `Uint8Array`",
};

/** Formats a model, applies its comments and checks its unions. `placeOf` locates a property of the root. */
export function finish(context: ReadContext, model: Model, placeOf: (property?: string) => Place): Finished {
  const definitions = new Map<string, Draft>();
  const pending: [Draft, readonly Doc[]][] = [];
  let root: Draft;
  try {
    root = unfold(model, definitions, pending);
  } catch (error) {
    if (!(error instanceof ReadAborted)) throw error;
    return { schema: {}, diagnostics: [refusalAt(placeOf(), ENDLESS)] };
  }
  const annotator = new Annotator(context.checker, definitions, context.output);
  for (const [schema, docs] of pending) annotator.apply(schema, docs);
  annotator.addSamples();

  const { diagnostics } = annotator;
  if (definitions.size > 0) {
    root.$defs = Object.fromEntries([...definitions].map(([ref, each]) => [ref.split("/").at(-1), each]));
  }
  const conversions: Record<string, Conversion> = {};
  const schema = takeConversions(tidy(root), "", conversions);
  if (Object.keys(conversions).length === 0) return { schema, diagnostics };
  for (const [property, clash] of clashesIn(root, definitions)) {
    const place = placeOf(property);
    const path = property === undefined ? clash.path : clash.path.slice(property.length + 1);
    diagnostics.push(refusalAt({ ...place, path: place.path + path }, ambiguous(clash)));
  }
  return { schema, conversions, diagnostics };
}

/** Formats a model as a tree that shares no part. It lists the docs still to apply, inner ones first. */
function unfold(model: Model, definitions: Map<string, Draft>, pending: [Draft, readonly Doc[]][]): Draft {
  const format = createFormat();
  const references = new Map<SharedType, string>();
  let count = 0;

  function refer(shared: SharedType): string {
    const known = references.get(shared);
    if (known !== undefined) return known;
    let reference = `#/$defs/${shared.name}`;
    for (let suffix = 2; definitions.has(reference); suffix++) reference = `#/$defs/${shared.name}${suffix}`;
    references.set(shared, reference);
    definitions.set(reference, {});
    if (shared.body) definitions.set(reference, copy(format(shared.body)));
    return reference;
  }

  function copy({ $docs, $recursive, ...draft }: Draft): Draft {
    if (++count > MAX_SCHEMAS) throw new ReadAborted();
    const schema = $recursive ? { $ref: refer($recursive), ...draft } : mapSubschemas(draft, copy);
    if ($docs) pending.push([schema, $docs]);
    return schema;
  }

  // Providers want the root spelled out, even if the same type is a definition as well.
  const { $recursive, $docs = [], ...root } = format(model);
  const body: Draft = $recursive?.body ? format($recursive.body) : root;
  return copy({ ...body, $docs: [...$docs, ...(body.$docs ?? [])] });
}

/** Flattens unions, drops their repeated members, and puts the type and description first. */
function tidy(draft: Draft): Draft {
  const { type, description, anyOf, ...rest } = mapSubschemas(draft, tidy);
  const flat = anyOf?.flatMap((member) =>
    member.anyOf && Object.keys(member).length === 1 ? member.anyOf : [member],
  );
  const members = flat && [...new Map(flat.map((member) => [canonicalText(member), member])).values()];
  const front = { ...(type !== undefined && { type }), ...(description !== undefined && { description }) };
  if (members?.length === 1) return { ...members[0], ...front, ...rest };
  const isEmptyObject = type === "object" && rest.additionalProperties === false && !rest.properties;
  return { ...front, ...(members && { anyOf: members }), ...(isEmptyObject && { properties: {} }), ...rest };
}

function takeConversions(
  { $convert, ...schema }: Draft,
  pointer: string,
  into: Record<string, Conversion>,
): Draft {
  if ($convert) into[pointer] = $convert;
  const escape = (step: string) => `/${step.replaceAll("~", "~0").replaceAll("/", "~1")}`;
  return mapSubschemas(schema, (inner, steps) =>
    takeConversions(inner, pointer + steps.map(escape).join(""), into),
  );
}

/** The unions that cannot be told apart, each with the root's property that leads to it. */
function clashesIn(root: Draft, definitions: Definitions): [string | undefined, Clash][] {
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

function ambiguous({ readings }: Clash): Refusal {
  const [one, other] = readings.map(({ $convert, type }) =>
    $convert ? CONVERTED[$convert] : `a plain ${[type ?? "value"].flat().join(" or ")}`,
  );
  return [
    `is part of a union whose members cannot be told apart in JSON: it could be ${one} or ${other}`,
    "Keep one of the two, or make each an object with a literal property that says which it is.",
  ];
}
