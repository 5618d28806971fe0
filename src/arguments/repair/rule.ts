// The three forms that a repair rule can take. The rules are in `rules/`, and `all-rules.ts` lists them.
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import type { Schema } from "../../schema/schema-object.js";
import type { Repair } from "../issue.js";
import type { Outcome } from "./outcome.js";

export interface RepairSettings {
  readonly maxDepth: number;
  /** Makes no repair but reading `null` as an absent optional property. */
  readonly nullsOnly: boolean;
  /** The name of the parameter that the whole value stands for, if there is one. */
  readonly soleName: string | undefined;
  /** The text that the value was parsed from, which shows how its numbers were written. */
  readonly text: string | undefined;
}

/** What a rule may ask of the repairer. */
export interface RepairContext {
  readonly graph: SchemaGraph;
  readonly interpreter: SchemaInterpreter;
  readonly settings: RepairSettings;
  /** Applies all the rules to a value. */
  repair(schema: Schema, value: unknown): Outcome;
  /** Applies them to the members of an array or an object, and leaves it an array or an object. */
  repairMembers(schema: Schema, value: unknown): Outcome;
  /** Parses the JSON in a string and repairs it. Nothing if the string holds no array or object. */
  repairEncoded(schema: Schema, text: string): Outcome | undefined;
  /** Whether a value has the schema's types and listed values, whatever its bounds, patterns and formats. */
  fitsShape(schema: Schema, value: unknown): boolean;
  /** How the model wrote a whole number, if that is known. */
  literalOf(whole: number): string | undefined;
  /** Counts work, in units of one repaired value, before it is done. Throws a `Refusal` past the limit. */
  spend(work: number): void;
}

/** What an invalid value could stand for. */
export interface Candidate extends Outcome {
  /** If no candidate is valid, whether the feedback should describe this one instead of the value as it came. */
  readonly isForFeedback?: boolean;
}

/**
 * Proposes candidates for an invalid value. The repairer takes one only if no different one is valid too.
 * `earlier` holds the candidates of the rules before this one.
 */
export type ValueRule = (
  value: unknown,
  schema: Schema,
  context: RepairContext,
  earlier: readonly Candidate[],
) => readonly Candidate[];

/** Changes the keys of an invalid object, in a copy, before its values are repaired. */
export type KeyRule = (
  object: Record<string, unknown>,
  schema: Schema,
  context: RepairContext,
) => Outcome | undefined;

/** Gives the reason to leave out one property of an invalid object, if it only says "no value". */
export type OmissionRule = (
  key: string,
  value: unknown,
  schema: Schema,
  context: RepairContext,
) => Omit<Repair, "path"> | undefined;
