import { cached } from "./cached.js";
import { equalJson, isObject, setOwn } from "./json.js";
import type { Judge } from "./judge.js";
import { after, unchanged, type Note, type Outcome } from "./outcome.js";
import { quote } from "./preview.js";
import { decode, isLoneItem, reading, scalarReadings, wrapperKey } from "./readings.js";
import { Refusal } from "./refusal.js";
import { declared, kindOf, type Rules, type Schema } from "./rules.js";
import { unionsOf } from "./schema-graph.js";
import { fold } from "./spelling.js";
import { closestMember, declaredKeys, membersByTag, membersOfKind } from "./union-members.js";

/** How many strings deep JSON may sit inside JSON. Each level is parsed again, so this bounds the work. */
const MAX_ENCODINGS = 4;

export interface RepairSettings {
  readonly maxDepth: number;
  /** Makes no repair but reading `null` as an absent optional property. */
  readonly nullsOnly: boolean;
}

type Memo = Map<Schema, Map<unknown, Outcome>>;

/**
 * Applies the repair policy. A value that fits is never touched; one that does not is replaced only if exactly
 * one of its readings fits. It changes nothing in place, and serves one call.
 */
export class Repairer {
  private readonly repaired: Memo = new Map();
  private readonly repairedInside: Memo = new Map();
  private encodings = 0;

  constructor(
    private readonly judge: Judge,
    private readonly settings: RepairSettings,
  ) {}

  /** `soleName` is the name of the parameter that the whole value stands for, if there is one. */
  repair(schema: Schema, value: unknown, soleName?: string): Outcome {
    return this.once(this.repaired, schema, value, () => {
      const inside = this.inside(schema, value);
      if (this.settings.nullsOnly) return inside;
      const reshaped = this.reshape(schema, value, soleName);
      const readings = [inside, ...scalarReadings(this.judge.graph, schema, value)];
      if (reshaped) readings.push(reshaped);
      if (isLoneItem(this.judge.graph, schema, value)) {
        readings.push(
          after(reading("lone-value", "put a lone value in an array", value), this.inside(schema, [value])),
        );
      }
      const fitting = readings.filter((one) => this.judge.accepts(schema, one.value));
      // Where `x` fits, `[x]` is the same reading in a longer form.
      const plainest = fitting.filter((one) => !fitting.some((other) => equalJson([other.value], one.value)));
      return plainest.length === 0 ? (reshaped ?? inside) : onlyOne(plainest, value);
    });
  }

  /** Remembering outcomes keeps nested unions linear, and the placeholder ends a schema's cycles. */
  private once(memo: Memo, schema: Schema, value: unknown, work: () => Outcome): Outcome {
    if (typeof schema === "boolean" || this.judge.accepts(schema, value)) return unchanged(value);
    const outcomes = cached(memo, schema, () => new Map());
    return cached(outcomes, value, () => {
      outcomes.set(value, unchanged(value));
      return work();
    });
  }

  /** Takes the value out of a string or a wrapper object, and repairs what was in there. */
  private reshape(schema: Schema, value: unknown, soleName: string | undefined): Outcome | undefined {
    const { graph } = this.judge;
    if (typeof value === "string") {
      if (graph.takes(schema, "string") || this.encodings >= MAX_ENCODINGS) return undefined;
      const decoded = decode(value, this.settings.maxDepth);
      if (decoded === undefined || decoded instanceof Refusal) return undefined;
      this.encodings++;
      const outcome = this.repair(schema, decoded, soleName);
      this.encodings--;
      if (!graph.takes(schema, kindOf(outcome.value)) && !this.judge.accepts(schema, outcome.value))
        return undefined;
      return after(reading("encoded-json", "parsed JSON that came as a string", decoded), outcome);
    }
    const key = wrapperKey(graph, schema, value, soleName);
    if (key === undefined) return undefined;
    const outcome = this.repair(schema, (value as Record<string, unknown>)[key], soleName);
    // Text that stayed text is kept only if it was cut off, so that the feedback can say so.
    const rest = typeof outcome.value === "string" && decode(outcome.value, this.settings.maxDepth);
    if (!isObject(outcome.value) && !(rest instanceof Refusal && rest.cutOff)) return undefined;
    return after(reading("wrapper-key", `removed the wrapper ${quote(key)}`, value), outcome);
  }

  /** Repairs the members of an array or an object, taking the value itself for what it is. */
  private inside(schema: Schema, value: unknown): Outcome {
    if (typeof value !== "object" || value === null) return unchanged(value);
    if (!this.judge.graph.takes(schema, kindOf(value))) return unchanged(value);
    return this.once(this.repairedInside, schema, value, () => {
      const parts = this.judge.graph.parts(schema);
      let outcome = isObject(value)
        ? this.object(schema, parts, value)
        : this.array(parts, value as unknown[]);
      for (const part of parts) {
        for (const members of unionsOf(part)) outcome = after(outcome, this.union(members, outcome.value));
        for (const branch of this.judge.conditionals(part, outcome.value)) {
          outcome = after(outcome, this.inside(branch, outcome.value));
        }
      }
      return outcome;
    });
  }

  private union(all: readonly Schema[], value: unknown): Outcome {
    const { judge } = this;
    if (all.some((member) => judge.accepts(member, value))) return unchanged(value);
    const members = membersByTag(judge.graph, membersOfKind(judge, all, value), value);
    const fitting = members.flatMap((member) => {
      const outcome = this.inside(member, value);
      return judge.accepts(member, outcome.value) ? [outcome] : [];
    });
    if (fitting.length > 0) return onlyOne(fitting, value);
    // A tag that is only misspelt still shows which member was meant.
    const retagged = members.filter((member) => {
      const left = membersByTag(judge.graph, members, this.inside(member, value).value);
      return left.length < members.length && left.includes(member);
    });
    return this.inside(closestMember(judge, retagged.length > 0 ? retagged : members, value) ?? true, value);
  }

  private array(parts: readonly Rules[], array: unknown[]): Outcome {
    const notes: Note[] = [];
    const items = array.map((item, index) => this.child(parts, array, index, item, notes));
    return notes.length > 0 ? { value: items, notes } : unchanged(array);
  }

  private object(schema: Schema, parts: readonly Rules[], object: Record<string, unknown>): Outcome {
    const spellings = this.settings.nullsOnly ? undefined : this.spellings(schema, object);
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
    parts: readonly Rules[],
    parent: object,
    key: string | number,
    value: unknown,
    notes: Note[],
  ): unknown {
    for (const part of parts) {
      for (const schema of this.judge.childSchemas(part, parent, key)) {
        const outcome = this.repair(schema, value);
        if (outcome.notes.length > 0) notes.push({ key, notes: outcome.notes });
        value = outcome.value;
      }
    }
    return value;
  }

  private nullMeansAbsent(parts: readonly Rules[], key: string): boolean {
    return (
      !parts.some((part) => part.required?.includes(key)) &&
      parts.some((part) => !this.judge.accepts(declared(part, key), null))
    );
  }

  /** The declared name for each key that is one other spelling of exactly one absent property. */
  private spellings(schema: Schema, object: Record<string, unknown>): Map<string, string> | undefined {
    const { graph } = this.judge;
    const reachable = graph.reachable(schema);
    const isNamed = (key: string): boolean =>
      reachable.some((rules) => graph.namedSchemas(rules, key).length > 0);
    const strays = Object.keys(object).filter((key) => !isNamed(key));
    if (strays.length === 0) return undefined;
    // In a record any key may be meant as it stands, unless that leaves a required property out.
    const parts = graph.parts(schema);
    const isRecord = parts.some(
      ({ additionalProperties: rest }) => isObject(rest) && Object.keys(rest).length > 0,
    );
    const names = groupByFold(new Set(declaredKeys(graph, schema)));
    const spellings = new Map<string, string>();
    for (const [folded, [stray = "", rival]] of groupByFold(strays)) {
      const [name, other] = names.get(folded) ?? [];
      if (name === undefined || other !== undefined || rival !== undefined || Object.hasOwn(object, name))
        continue;
      if (!isRecord || parts.some((part) => part.required?.includes(name))) spellings.set(stray, name);
    }
    return spellings;
  }
}

/** The outcome that all agree on, or else the value as it came. */
function onlyOne(outcomes: readonly Outcome[], value: unknown): Outcome {
  const [first] = outcomes;
  return first && outcomes.every((other) => equalJson(first.value, other.value)) ? first : unchanged(value);
}

function groupByFold(words: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const word of words) cached(groups, fold(word), () => []).push(word);
  return groups;
}
