import { cached } from "../../json/cached.js";
import { equalJson, isObject, setOwn } from "../../json/json.js";
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import { keySpellings } from "./key-spellings.js";
import { after, unchanged, type Note, type Outcome } from "./outcome.js";
import { quote } from "../../json/describe-value.js";
import { decode, isLoneItem, reading, scalarReadings, wrapperKey } from "./readings.js";
import { Refusal } from "../refusal.js";
import { declared, itemSchema, kindOf, type SchemaObject, type Schema } from "../../schema/schema-object.js";
import { unionsOf } from "../../schema/schema-graph.js";
import { ShapeInterpreter } from "../../schema/shape-interpreter.js";
import { closestMember, membersByTag, membersOfKind } from "../../schema/union-members.js";

/** How many strings deep JSON may sit inside JSON. Each level is parsed again, so this bounds the work. */
const MAX_ENCODINGS = 4;

/** An array with this many items beyond repair is refused, so the rest of it is left as it is. */
const MAX_HOPELESS_ITEMS = 100;

export interface RepairSettings {
  readonly maxDepth: number;
  /** Makes no repair but reading `null` as an absent optional property. */
  readonly nullsOnly: boolean;
  /** Whether a whole number came as bare digits, as far as that is known. */
  readonly isPlain: (whole: number) => boolean;
}

type Memo = Map<Schema, Map<unknown, Outcome>>;

/**
 * Applies the repair policy. A value that fits is never touched; one that does not is replaced only if exactly
 * one of its readings fits. It changes nothing in place, and serves one call.
 */
export class Repairer {
  /** Whether JSON in a string held a number that is not exactly the integer that was written. */
  hasRounded = false;
  private readonly repaired: Memo = new Map();
  private readonly repairedInside: Memo = new Map();
  private encodings = 0;
  private shapes: ShapeInterpreter | undefined;

  constructor(
    private readonly interpreter: SchemaInterpreter,
    private readonly settings: RepairSettings,
  ) {}

  /** `soleName` is the name of the parameter that the whole value stands for, if there is one. */
  repair(schema: Schema, value: unknown, soleName?: string): Outcome {
    if (this.isBeyondRepair(schema, value)) return unchanged(value);
    return this.once(this.repaired, schema, value, () => {
      const inside = this.inside(schema, value);
      if (this.settings.nullsOnly) return inside;
      const reshaped = this.reshape(schema, value, soleName);
      const { interpreter } = this;
      const readings = scalarReadings(interpreter.graph, schema, value, this.settings.isPlain);
      if (inside.notes.length > 0) readings.push(inside);
      if (reshaped) readings.push(reshaped);
      const wrapped = isLoneItem(interpreter.graph, schema, value) && this.inside(schema, [value]);
      // Where `x` has the right shape, `[x]` is the same reading in a longer form, or a way round a constraint.
      const isOwnReading =
        wrapped &&
        !readings.some((one) => equalJson([one.value], wrapped.value) && this.fitsShape(schema, one));
      const lone = isOwnReading
        ? after(reading("lone-value", "put a lone value in an array", value), wrapped)
        : undefined;
      const fitting = [...readings, lone].filter(
        (one): one is Outcome => !!one && interpreter.accepts(schema, one.value),
      );
      if (fitting.length > 0) return onlyOne(fitting, value);
      return reshaped ?? (lone && !Array.isArray(value) && this.isLikeItem(schema, value) ? lone : inside);
    });
  }

  /** The commonest misfits, a broken constraint and a wrong word, which have no other reading to look for. */
  private isBeyondRepair(schema: Schema, value: unknown): boolean {
    const { graph } = this.interpreter;
    if (typeof value === "object") return false;
    if (typeof value === "string" && graph.spellings(schema, value).length > 0) return false;
    return (
      graph.takes(schema, kindOf(value)) || (typeof schema === "object" && schema.type === kindOf(value))
    );
  }

  private fitsShape(schema: Schema, { value }: Outcome): boolean {
    return (this.shapes ??= new ShapeInterpreter(this.interpreter.graph)).accepts(schema, value);
  }

  /** Whether the feedback on a lone value should be about it as an item, and not about the missing brackets. */
  private isLikeItem(schema: Schema, value: unknown): boolean {
    const { graph } = this.interpreter;
    const kind = kindOf(value);
    const items = graph.parts(schema).flatMap((part) => itemSchema(part, 0) ?? []);
    const isWrong = (item: Schema): boolean =>
      !this.interpreter.accepts(item, this.repair(item, value).value);
    return items.some(
      (item) =>
        isWrong(item) &&
        (graph.takes(item, kind) || graph.literals(item).some((one) => kindOf(one) === kind)),
    );
  }

  /** Remembering outcomes keeps nested unions linear, and the placeholder ends a schema's cycles. */
  private once(memo: Memo, schema: Schema, value: unknown, work: () => Outcome): Outcome {
    if (typeof schema === "boolean" || this.interpreter.accepts(schema, value)) return unchanged(value);
    const outcomes = cached(memo, schema, () => new Map());
    return cached(outcomes, value, () => {
      outcomes.set(value, unchanged(value));
      return work();
    });
  }

  /** Takes the value out of a string or a wrapper object, and repairs what was in there. */
  private reshape(schema: Schema, value: unknown, soleName: string | undefined): Outcome | undefined {
    const { graph } = this.interpreter;
    if (typeof value === "string") {
      if (graph.takes(schema, "string") || this.encodings >= MAX_ENCODINGS) return undefined;
      const decoded = decode(value, this.settings.maxDepth, () => (this.hasRounded = true));
      if (decoded === undefined || decoded instanceof Refusal) return undefined;
      this.encodings++;
      const outcome = this.repair(schema, decoded, soleName);
      this.encodings--;
      if (!graph.takes(schema, kindOf(outcome.value)) && !this.interpreter.accepts(schema, outcome.value))
        return undefined;
      return after(reading("encoded-json", "parsed JSON that came as a string", decoded), outcome);
    }
    const key = wrapperKey(graph, schema, value, soleName);
    if (key === undefined) return undefined;
    const outcome = this.repair(schema, (value as Record<string, unknown>)[key], soleName);
    // Text that stayed text is kept only if it is broken JSON, so that the feedback can say how.
    const rest = typeof outcome.value === "string" && decode(outcome.value, this.settings.maxDepth);
    if (!isObject(outcome.value) && !(rest instanceof Refusal)) return undefined;
    return after(reading("wrapper-key", `removed the wrapper ${quote(key)}`, value), outcome);
  }

  /** Repairs the members of an array or an object, taking the value itself for what it is. */
  private inside(schema: Schema, value: unknown): Outcome {
    if (typeof value !== "object" || value === null) return unchanged(value);
    if (!this.interpreter.graph.takes(schema, kindOf(value))) return unchanged(value);
    return this.once(this.repairedInside, schema, value, () => {
      const parts = this.interpreter.graph.parts(schema);
      let outcome = isObject(value)
        ? this.object(schema, parts, value)
        : this.array(parts, value as unknown[]);
      for (const part of parts) {
        for (const members of unionsOf(part)) outcome = after(outcome, this.union(members, outcome.value));
        for (const branch of this.interpreter.conditionals(part, outcome.value)) {
          outcome = after(outcome, this.inside(branch, outcome.value));
        }
      }
      return outcome;
    });
  }

  private union(all: readonly Schema[], value: unknown): Outcome {
    const { interpreter } = this;
    if (all.some((member) => interpreter.accepts(member, value))) return unchanged(value);
    const members = membersByTag(interpreter.graph, membersOfKind(interpreter, all, value), value);
    const tried = members.map((member) => ({ member, outcome: this.inside(member, value) }));
    if (!tried.some(({ member, outcome }) => interpreter.accepts(member, outcome.value))) {
      return this.inside(closestMember(interpreter, members, value) ?? true, value);
    }
    // A member that fails only on a constraint may be the one that was meant, so it has a say too.
    const rivals = tried.filter(
      ({ member, outcome }) => interpreter.accepts(member, outcome.value) || this.fitsShape(member, outcome),
    );
    return onlyOne(
      rivals.map(({ outcome }) => outcome),
      value,
    );
  }

  private array(parts: readonly SchemaObject[], array: unknown[]): Outcome {
    const { interpreter } = this;
    const notes: Note[] = [];
    let hopeless = 0;
    const items = array.map((item, index) => {
      if (hopeless >= MAX_HOPELESS_ITEMS) return item;
      const repaired = this.child(parts, array, index, item, notes);
      if (parts.some((part) => !interpreter.accepts(itemSchema(part, index), repaired))) hopeless++;
      return repaired;
    });
    return notes.length > 0 ? { value: items, notes } : unchanged(array);
  }

  private object(schema: Schema, parts: readonly SchemaObject[], object: Record<string, unknown>): Outcome {
    const spellings = this.settings.nullsOnly
      ? undefined
      : keySpellings(this.interpreter.graph, schema, object);
    const notes: Note[] = [];
    const copy: Record<string, unknown> = {};
    for (const given of Object.keys(object)) {
      const key = spellings?.get(given) ?? given;
      if (key !== given) {
        notes.push({
          key,
          notes: [{ kind: "key-spelling", message: `read the key ${quote(given)} as ${quote(key)}` }],
        });
      }
      if (object[given] === null && this.nullMeansAbsent(parts, key)) {
        notes.push({ key, notes: [{ kind: "null-as-absent", message: "read null as absent" }] });
      } else setOwn(copy, key, this.child(parts, object, key, object[given], notes));
    }
    return notes.length > 0 ? { value: copy, notes } : unchanged(object);
  }

  private child(
    parts: readonly SchemaObject[],
    parent: object,
    key: string | number,
    value: unknown,
    notes: Note[],
  ): unknown {
    for (const part of parts) {
      for (const schema of this.interpreter.childSchemas(part, parent, key)) {
        const outcome = this.repair(schema, value);
        if (outcome.notes.length > 0) notes.push({ key, notes: outcome.notes });
        value = outcome.value;
      }
    }
    return value;
  }

  private nullMeansAbsent(parts: readonly SchemaObject[], key: string): boolean {
    return (
      !parts.some((part) => part.required?.includes(key)) &&
      parts.some((part) => !this.interpreter.accepts(declared(part, key), null))
    );
  }
}

/** The outcome that all agree on, or else the value as it came. */
function onlyOne(outcomes: readonly Outcome[], value: unknown): Outcome {
  const [first] = outcomes;
  return first && outcomes.every((other) => equalJson(first.value, other.value)) ? first : unchanged(value);
}
