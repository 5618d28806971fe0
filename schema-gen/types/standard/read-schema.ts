import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import type { InputContext } from "../dto/input-context.js";
import type { Choice } from "../origins/match.js";
import { sharedDocs } from "../origins/origin.js";
import type { Place, ReadContext, Refusal } from "../read/read-context.js";
import { locationOf } from "../read/refusals.js";
import { unionOf } from "../read/union.js";
import { CustomType, documented, type SchemaNode } from "../schema/model.js";
import { admitsUndefined, definedMembers, unionType } from "../type-facts.js";
import { reachSchema, VALIBOT_CONVERTER, type SchemaNote, type SchemaReference } from "./reach-schema.js";
import { isSchemaMark, marksOf, type SchemaMark } from "./schema-mark.js";
import { isSchemaType, sideOf, typeAt } from "./schema-types.js";

/**
 * Reads a type if any of its members comes from a schema of the user's. Such a member is read as the schema's input,
 * with a note that makes the schema run. `readOthers` reads the rest.
 */
export function readSchemaTypes(
  context: ReadContext,
  all: Choice[],
  place: Place,
  readOthers: (choices: Choice[]) => SchemaNode,
): SchemaNode | undefined {
  if (context.output || all.every(({ origin }) => marksOf(origin).length === 0)) return undefined;
  // The schemas inside a schema run with it.
  if (place.inSchema) return readOthers(all.map((choice) => unmarked(choice)));

  const docs = sharedDocs(all.map((choice) => unmarked(choice).origin.docs));
  const groups = new Map<ts.Node | undefined, Choice[]>();
  for (const choice of all) cached(groups, marksOf(choice.origin)[0]?.node, () => []).push(choice);
  const members = [...groups.values()].map((group) => {
    const marks = marksOf(group[0]?.origin);
    const choices = group.map((choice) => unmarked(choice, docs.length));
    return readFromSchema(context as InputContext, marks, choices, place) ?? readOthers(choices);
  });
  return documented(members.length === 1 ? (members[0] as SchemaNode) : unionOf(members), docs);
}

/** A choice without its marks, and without the first `skip` of its other docs. */
function unmarked({ type, origin }: Choice, skip = 0): Choice {
  const docs = origin.docs.filter((doc) => !isSchemaMark(doc)).slice(skip);
  return { type, origin: { ...origin, docs, lost: isSchemaMark(origin.lost) ? undefined : origin.lost } };
}

function readFromSchema(
  context: InputContext,
  [mark, ...others]: SchemaMark[],
  choices: Choice[],
  place: Place,
): SchemaNode | undefined {
  const { checker, tracer, site } = context;
  const types = choices.map(({ type }) => type);
  if (!mark || types.some(isSchemaType)) return undefined;
  const [input, output] = [sideOf(checker, mark.schema, "input"), sideOf(checker, mark.schema, "output")];
  // A literal, as in `Pay["currency"]`, has no check that its type does not state.
  const refuse = (refusal: Refusal) =>
    types.every(({ flags }) => flags & ts.TypeFlags.Unit) ? undefined : context.refuse(place, ...refusal);
  if (!input || !output) return refuse(notStandard(mark));
  const declared = unionType(checker, types);
  const isWhole = [output, input].some((side) => isSameType(checker, declared, side));
  if (!isWhole || others.length > 0) return refuse(derived(mark));
  const reference = reachSchema(tracer.program, mark, site);
  if (!("value" in reference)) return refuse(isShapeMember(mark) ? derived(mark) : reference);

  const advice = whyNotShown(checker, mark, reference);
  if (advice) context.warn(place, advice);
  const note: SchemaNote = {
    ...reference,
    hasDefault: admitsUndefined(input) && !admitsUndefined(output),
    keepsInput: !checker.isTypeAssignableTo(defined(checker, output), declared),
  };
  const sent = context.read(input, undefined, { ...place, inSchema: true, inferred: false, written: [] });
  const node = new CustomType((format) => {
    const draft = format(sent);
    // A reference to a recursive type would lose the note where it is the root.
    return { ...(draft.$recursive?.body ? format(draft.$recursive.body) : draft), $standard: note };
  });
  return documented(node, sharedDocs(choices.map(({ origin }) => origin.docs)));
}

function defined(checker: ts.TypeChecker, type: ts.Type): ts.Type {
  return unionType(checker, definedMembers(type));
}

/** Assignability alone would overlook an optional property that was added or taken away. */
function isSameType(checker: ts.TypeChecker, declared: ts.Type, side: ts.Type): boolean {
  const other = defined(checker, side);
  const namesOf = (type: ts.Type) =>
    [
      ...new Set(definedMembers(type).flatMap((member) => member.getProperties().map(({ name }) => name))),
    ].sort();
  return (
    checker.isTypeAssignableTo(declared, other) &&
    checker.isTypeAssignableTo(other, declared) &&
    namesOf(declared).join() === namesOf(other).join()
  );
}

/** Whether the schema was only found as the declaration of a property, as `z.number()` is in `{ cents: z.number() }`. */
function isShapeMember({ node }: SchemaMark): boolean {
  return ts.isPropertyAssignment(node.parent);
}

function derived({ node }: SchemaMark): Refusal {
  return [
    `has a type that is computed from the schema at ${locationOf(node)}, so the schema's checks would not run`,
    "Derive and export a schema instead, as with `.pick()`, `.partial()` or `.extend()`, and infer the type from that.",
  ];
}

function notStandard({ node }: SchemaMark): Refusal {
  return [
    `has its type from the schema at ${locationOf(node)}, which is no Standard Schema, so its checks would not run`,
    "Upgrade the schema's library. zod needs 3.24 or later.",
  ];
}

function whyNotShown(
  checker: ts.TypeChecker,
  mark: SchemaMark,
  reference: SchemaReference,
): Refusal | undefined {
  const cause = `is checked by the schema at ${locationOf(mark.node)}, but the model is shown only its type`;
  if (reference.value.isLazy)
    return [cause, "The schema's file imports this one. Move what it imports to a file of its own."];
  if (reference.isConverted || typeAt(checker, mark.schema, "~standard", "jsonSchema")) return undefined;
  return [cause, `Use zod 4.2 or later. For Valibot, install ${VALIBOT_CONVERTER}.`];
}
