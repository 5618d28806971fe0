import { cached } from "../../json/cached.js";
import { unusualLiterals } from "../../json/exact-number.js";
import { isObject } from "../../json/json.js";
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import { unionsOf, type SchemaGraph } from "../../schema/schema-graph.js";
import { kindOf, type Schema } from "../../schema/schema-object.js";
import { ShapeInterpreter } from "../../schema/shape-interpreter.js";
import { decodeString } from "../parse/decode-string.js";
import { Refusal } from "../refusal.js";
import { VALUE_RULES } from "./all-rules.js";
import { after, unchanged, unanimous, type Outcome } from "./outcome.js";
import { repairItems, repairProperties, repairUnion } from "./repair-members.js";
import type { Candidate, RepairContext, RepairSettings } from "./rule.js";

/** How many strings deep JSON may sit inside JSON. Each level is parsed again. */
const MAX_ENCODINGS = 4;
/** About how many invalid values one call may have repaired. Each takes some hundred bytes of memory. */
const MAX_WORK = 400_000;

type Cache = Map<Schema, Map<unknown, Outcome>>;

/**
 * Applies the repair rules. A valid value is never touched, and an invalid one is replaced only if exactly one
 * candidate is valid. It changes nothing in place, and serves one call. It throws a `Refusal` past `MAX_WORK`.
 */
export class Repairer implements RepairContext {
  readonly graph: SchemaGraph;
  /** Whether JSON in a string held a number that is not exactly the integer that was written. */
  hasRounded = false;
  private readonly shapes: ShapeInterpreter;
  private readonly valueCache: Cache = new Map();
  private readonly membersCache: Cache = new Map();
  private literals: Map<number, string | null> | undefined;
  private encodings = 0;
  private depth = 0;
  private work = 0;

  constructor(
    readonly interpreter: SchemaInterpreter,
    readonly settings: RepairSettings,
  ) {
    this.graph = interpreter.graph;
    this.shapes = new ShapeInterpreter(this.graph);
  }

  repair(schema: Schema, value: unknown): Outcome {
    if (this.settings.nullsOnly) return this.repairMembers(schema, value);
    return this.once(this.valueCache, schema, value, () => {
      // A deep value costs more, because its path is recorded.
      this.spend(1 + this.depth / 32);
      const inPlace = this.repairMembers(schema, value);
      const candidates: Candidate[] = inPlace.notes.length > 0 ? [inPlace] : [];
      for (const rule of VALUE_RULES) candidates.push(...rule(value, schema, this, candidates));
      const valid = candidates.filter((candidate) => this.interpreter.accepts(schema, candidate.value));
      if (valid.length > 0) return unanimous(valid) ?? unchanged(value);
      return candidates.find((candidate) => candidate.isForFeedback) ?? inPlace;
    });
  }

  repairMembers(schema: Schema, value: unknown): Outcome {
    if (typeof value !== "object" || value === null || !this.graph.takes(schema, kindOf(value)))
      return unchanged(value);
    return this.once(this.membersCache, schema, value, () => {
      // The container is copied.
      this.spend(Array.isArray(value) ? value.length / 64 : Object.keys(value).length / 2);
      this.depth++;
      let outcome = isObject(value)
        ? repairProperties(value, schema, this)
        : repairItems(value as unknown[], schema, this);
      this.depth--;
      for (const part of this.graph.parts(schema)) {
        for (const members of unionsOf(part))
          outcome = after(outcome, repairUnion(outcome.value, members, this));
        for (const branch of this.interpreter.conditionals(part, outcome.value)) {
          outcome = after(outcome, this.repairMembers(branch, outcome.value));
        }
      }
      return outcome;
    });
  }

  repairEncoded(schema: Schema, text: string): Outcome | undefined {
    if (this.encodings >= MAX_ENCODINGS) return undefined;
    const decoded = decodeString(text, this.settings.maxDepth);
    if (decoded === undefined || decoded instanceof Refusal) return undefined;
    this.spend((decoded.containers ?? 0) / 8);
    this.hasRounded ||= decoded.isRounded === true;
    this.encodings++;
    const outcome = this.repair(schema, decoded.value);
    this.encodings--;
    return outcome;
  }

  fitsShape(schema: Schema, value: unknown): boolean {
    return this.shapes.accepts(schema, value);
  }

  literalOf(whole: number): string | undefined {
    const literal = (this.literals ??= unusualLiterals(this.settings.text ?? "")).get(whole);
    return literal === undefined && Number.isSafeInteger(whole) ? String(whole) : (literal ?? undefined);
  }

  spend(work: number): void {
    this.work += work;
    if (this.work > MAX_WORK)
      throw new Refusal("too many invalid values to repair; send them as the schema says");
  }

  /** Caching the outcomes for objects and arrays keeps nested unions linear. The placeholder ends a schema's cycles. */
  private once(cache: Cache, schema: Schema, value: unknown, work: () => Outcome): Outcome {
    if (typeof schema === "boolean" || this.interpreter.accepts(schema, value)) return unchanged(value);
    const outcomes = cached(cache, schema, () => new Map());
    const known = outcomes.get(value);
    if (known) return known;
    outcomes.set(value, unchanged(value));
    const outcome = work();
    // A scalar is repaired anew each time, so that each one counts as work.
    if (typeof value === "object") outcomes.set(value, outcome);
    else outcomes.delete(value);
    return outcome;
  }
}
