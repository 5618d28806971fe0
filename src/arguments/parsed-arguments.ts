import type { SchemaGraph } from "../schema/schema-graph.js";
import type { GeneratedInput } from "./generated-format.js";
import type { Issue, Limits, Repair } from "./issue.js";

/** A schema to parse arguments against, and how to use it. */
export interface ArgumentSchema extends GeneratedInput {
  /** Whether `parameters` came from our generator, and so needs no normalizing. */
  readonly isGenerated?: boolean;
  /** On a generated input whose types come from the user's schemas: gives it with those schemas put in. */
  readonly complete?: ((generated: ArgumentSchema) => ArgumentSchema) | undefined;
  /** A further check of arguments that fit the schema. It runs last, and may refuse them or replace `value`. */
  readonly check?: ((valid: ValidArguments, graph: SchemaGraph) => Promise<ParsedArguments>) | undefined;
  /** `false` leaves absent properties absent, for a tool that fills its own defaults. */
  readonly fillsDefaults?: boolean;
  /** True if a server validates the arguments again, so that a pattern JavaScript cannot run is left to it. */
  readonly isRemote?: boolean;
  /** The name of the parameter that the whole value stands for. */
  readonly soleName?: string | undefined;
}

export interface ParseSettings {
  /** `"nulls"` permits one repair only: `null` for an absent optional property. */
  readonly repair: boolean | "nulls";
  readonly limits?: Limits | undefined;
  /** Whether a string is a value like any other, rather than JSON text. */
  readonly isValue?: boolean;
  /** Whether the numbers in a value are known not to have been rounded. */
  readonly isExact?: boolean;
}

export interface ValidArguments {
  readonly ok: true;
  /** The valid JSON value. It shares nothing with the input. */
  readonly json: unknown;
  /** What the tool gets: `json` itself, unless something in it was converted. */
  readonly value: unknown;
  readonly repairs: readonly Repair[];
  /** Whether `value` is another library's, with its defaults, and still has the shape of `json`. */
  readonly keepsShape?: boolean;
  /** If a transform hides the library's defaults: gives a copy of `json` with a new value for each of them. */
  readonly withDefaults?: (() => unknown) | undefined;
  /** What to show an approver in place of `value`, whose own `toJSON` may leave properties out. */
  readonly shown?: () => unknown;
}

export interface InvalidArguments {
  readonly ok: false;
  readonly issues: readonly Issue[];
  /** For the developer: the arguments use a part of the schema that no value can satisfy. */
  readonly schemaError?: Error;
}

export type ParsedArguments = ValidArguments | InvalidArguments;

export const NO_REPAIRS: readonly Repair[] = /* @__PURE__ */ Object.freeze([]);

export const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;
export const DEFAULT_MAX_DEPTH = 128;
