/** The location of a value in the arguments: property names and array indexes. */
export type Path = readonly (string | number)[];

/** One problem with a model's arguments. */
export interface Issue {
  /** Where the problem is. It is empty for the arguments as a whole. */
  readonly path: Path;
  /** What was expected and what came, as the model reads it. */
  readonly message: string;
}

/** One change that made a model's arguments valid. */
export interface Repair {
  readonly kind:
    | "empty-arguments"
    | "syntax"
    | "repeated-object"
    | "encoded-json"
    | "wrapper-key"
    | "scalar-type"
    | "null-as-absent"
    | "lone-value"
    | "key-spelling"
    | "enum-spelling"
    | "item-wrapper"
    | "index-keys"
    | "item-markup"
    | "enum-list"
    | "flattened-keys"
    | "empty-key"
    | "unknown-null"
    | "empty-string"
    | "uri-encoding"
    | "missing-seconds";
  /** Where it was made. It is empty for the arguments as a whole. */
  readonly path: Path;
  /** What was done, for people. */
  readonly message: string;
}

/** Bounds on a model's arguments. Past either, the call is refused before anything else is done. */
export interface Limits {
  /** The size as UTF-8 JSON. The default is 16 MiB. */
  readonly maxBytes?: number | undefined;
  /** How deeply objects and arrays may nest. The default is 128. */
  readonly maxDepth?: number | undefined;
}
