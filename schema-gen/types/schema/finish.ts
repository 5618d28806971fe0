import type { Conversion } from "../../../src/arguments/generated-format.js";
import { canonicalText, type JsonSchema } from "../../../src/json/json.js";
import { toPointer } from "../../../src/json/json-pointer.js";
import { mapSubschemas } from "../../../src/schema/subschemas.js";
import type { Diagnostic } from "../../diagnostic.js";
import { MAX_VALUES, OVER_BUDGET } from "../read/budget.js";
import type { Place, ReadContext } from "../read/read-context.js";
import { ReadAborted, refusalAt } from "../read/refusals.js";
import { ambiguous, clashesIn } from "./ambiguous-unions.js";
import { Annotator } from "./annotator.js";
import { bytesOf, largestPart } from "./largest-part.js";
import type { Draft, SchemaNode } from "./model.js";
import { unfold, type Unfolded } from "./unfold.js";

/** A finished schema. If `diagnostics` has an error, the other fields must not be used. */
export interface Finished {
  readonly schema: JsonSchema;
  readonly conversions?: Record<string, Conversion>;
  readonly diagnostics: Diagnostic[];
}

/** Past this size, repeated types go to `$defs`. An input that is still larger gets a warning. */
const LARGE_BYTES = 20_000;
// Inlining can double a schema with each level of a type, so it is given up long before it could be measured.
const MAX_INLINED_SCHEMAS = 10_000;

/** Formats a model, applies its comments and checks its unions. `placeOf` locates a property of the root. */
export function finish(
  context: ReadContext,
  model: SchemaNode,
  placeOf: (property?: string) => Place,
): Finished {
  const inlined = tryFinish(context, model, placeOf, false);
  if (inlined && bytesOf(inlined.schema) <= LARGE_BYTES) return inlined;
  const shared = tryFinish(context, model, placeOf, true);
  if (!shared) return { schema: {}, diagnostics: [refusalAt(placeOf(), OVER_BUDGET)] };
  if (!context.output && bytesOf(shared.schema) > LARGE_BYTES)
    shared.diagnostics.push(tooLarge(shared.schema, placeOf()));
  return shared;
}

function tryFinish(
  context: ReadContext,
  model: SchemaNode,
  placeOf: (property?: string) => Place,
  shareRepeated: boolean,
): Finished | undefined {
  try {
    return finishUnfolded(
      context,
      unfold(model, shareRepeated, shareRepeated ? MAX_VALUES : MAX_INLINED_SCHEMAS),
      placeOf,
    );
  } catch (error) {
    if (error instanceof ReadAborted) return undefined;
    throw error;
  }
}

function finishUnfolded(
  context: ReadContext,
  { root, definitions, pending }: Unfolded,
  placeOf: (property?: string) => Place,
): Finished {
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

/** Flattens unions, drops their repeated members, and puts the type and description first. */
function tidy(draft: Draft): Draft {
  const { type, description: text, $note, anyOf, ...rest } = mapSubschemas(draft, tidy);
  const description = text && $note ? `${text as string} ${$note}` : ($note ?? text);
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
  return mapSubschemas(schema, (inner, steps) => takeConversions(inner, pointer + toPointer(steps), into));
}

function tooLarge(schema: Draft, place: Place): Diagnostic {
  const size = (bytes: number) => `${(bytes / 1000).toFixed(bytes < 10_000 ? 1 : 0)} kB`;
  const part = largestPart(schema);
  const path = part?.path.join(".").replaceAll(".[]", "[]");
  const largest = part ? `. Its largest part is \`${path}\`, with ${size(part.bytes)}` : "";
  const cause = `has a schema of ${size(bytesOf(schema))}, which is sent with every request to the model${largest}`;
  const remedy = "Take only what the model needs, with `Pick<>` or `Omit<>`, or split the tool.";
  return { ...refusalAt(place, [cause, remedy]), severity: "warning" };
}
