// Repairs what is inside an invalid array or object.
import { setOwn } from "../../json/json.js";
import { itemSchema, type Schema } from "../../schema/schema-object.js";
import { closestMember, membersByTag, membersOfKind } from "../../schema/union-members.js";
import { KEY_RULES, OMISSION_RULES } from "./all-rules.js";
import { after, hasKind, unanimous, unchanged, type Note, type Outcome } from "./outcome.js";
import type { RepairContext } from "./rule.js";
import { nullAsAbsent } from "./rules/null-as-absent.js";

/** An array with this many items beyond repair is refused, so the rest of it is left as it is. */
const MAX_UNREPAIRED_ITEMS = 100;

export function repairItems(array: unknown[], schema: Schema, context: RepairContext): Outcome {
  const parts = context.graph.parts(schema);
  const notes: Note[] = [];
  let unrepaired = 0;
  const items = array.map((item, index) => {
    if (unrepaired >= MAX_UNREPAIRED_ITEMS) return item;
    const repaired = repairChild(array, index, schema, context, notes);
    if (parts.some((part) => !context.interpreter.accepts(itemSchema(part, index), repaired))) unrepaired++;
    return repaired;
  });
  return notes.length > 0 ? { value: items, notes } : unchanged(array);
}

export function repairProperties(
  given: Record<string, unknown>,
  schema: Schema,
  context: RepairContext,
): Outcome {
  const { nullsOnly } = context.settings;
  let rekeyed = unchanged(given);
  for (const rule of nullsOnly ? [] : KEY_RULES) {
    const next = rule(rekeyed.value as typeof given, schema, context);
    if (next) rekeyed = after(rekeyed, next);
  }
  const object = rekeyed.value as typeof given;
  const omissionRules = nullsOnly ? [nullAsAbsent] : OMISSION_RULES;
  const notes: Note[] = [];
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(object)) {
    const [omission] = omissionRules.flatMap((rule) => rule(key, object[key], schema, context) ?? []);
    if (omission) {
      context.spend(1);
      notes.push({ key, notes: [omission] });
    } else setOwn(copy, key, repairChild(object, key, schema, context, notes));
  }
  return notes.length > 0 ? after(rekeyed, { value: copy, notes }) : rekeyed;
}

/** Repairs a value for the member of a union that it was meant for, if all that come into question agree. */
export function repairUnion(value: unknown, all: readonly Schema[], context: RepairContext): Outcome {
  const { interpreter, graph } = context;
  if (all.some((member) => interpreter.accepts(member, value))) return unchanged(value);
  const members = membersByTag(graph, membersOfKind(interpreter, all, value), value);
  const tried = members.map((member) => ({ member, ...context.repairMembers(member, value) }));
  if (!tried.some((one) => interpreter.accepts(one.member, one.value))) {
    return context.repairMembers(closestMember(interpreter, members, value) ?? true, value);
  }
  // A member that fails only on a constraint may be the one that was meant, so it counts too.
  const rivals = tried.filter(
    (one) => interpreter.accepts(one.member, one.value) || context.fitsShape(one.member, one.value),
  );
  // Where they disagree, a member that has a use for a `null` or a "" beats one that would drop it.
  const keepsAll = ({ notes }: Outcome): boolean => !hasKind(notes, ["unknown-null", "empty-string"]);
  return unanimous(rivals) ?? unanimous(rivals.filter(keepsAll)) ?? unchanged(value);
}

/** The repaired value of one property or item. Its repairs are added to `notes`. */
function repairChild(
  parent: object,
  key: string | number,
  schema: Schema,
  context: RepairContext,
  notes: Note[],
): unknown {
  let value = (parent as Record<string, unknown>)[key];
  for (const part of context.graph.parts(schema)) {
    for (const childSchema of context.interpreter.childSchemas(part, parent, key)) {
      const outcome = context.repair(childSchema, value);
      if (outcome.notes.length > 0) notes.push({ key, notes: outcome.notes });
      value = outcome.value;
    }
  }
  return value;
}
