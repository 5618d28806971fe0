// Generated files hold these shapes, so their members may be added to but never changed.

/** How to build one object of the arguments. */
export interface DtoPlan {
  /** Gives its class, or a promise of it. It is absent where the generated file cannot name it, and the parent's `@Type` does. */
  readonly class?: () => unknown;
  /** In place of `class`, for a type that is derived from classes. Only their `keys` are kept and validated. */
  readonly parts?: readonly DerivedPart[];
  /** Properties that have a `@Transform`, which may expect the text of a query string. */
  readonly transformed?: readonly string[];
  /** For each property whose `@Type` names the class of a record's values: how deeply its records nest. */
  readonly records?: Readonly<Record<string, number>>;
  /** Properties that the model is not offered, and whose validators must not refuse their absence. */
  readonly withheld?: readonly string[];
  /** Format 2 only: properties whose `@Transform` expects the text of a query string, and so gets the value as JSON text. */
  readonly asText?: readonly string[];
  /** The name under which class-transformer looks for a property, from `@Expose({ name })`. */
  readonly exposedAs?: Readonly<Record<string, string>>;
  /** Properties from `PartialType` or `Partial` whose initialiser must not stand in for an absent value. */
  readonly unset?: readonly string[];
}

/** The properties that a type such as `Partial<Dto>` takes from one class. */
export interface DerivedPart {
  readonly class: () => unknown;
  readonly keys: readonly string[];
}

/** A DTO class. */
export type Constructor = new () => object;

/** The part of class-transformer that is used. */
export interface Transformer {
  plainToInstance(target: Constructor, plain: object, options: object): unknown;
}

/** class-validator's `ValidationError`. */
export interface ValidationError {
  readonly property: string;
  readonly value?: unknown;
  readonly constraints?: Readonly<Record<string, string>>;
  readonly children?: readonly ValidationError[];
}

/** class-validator's `ValidationMetadata`. */
export interface ValidationRule {
  readonly type: string;
  readonly name?: string;
  readonly propertyName: string;
}

/** The part of class-validator that is used. */
export interface Validator {
  validate(instance: object, options: object): Promise<ValidationError[]>;
  getMetadataStorage(): {
    getTargetValidationMetadatas(
      target: unknown,
      schema: string,
      always: boolean,
      strictGroups: boolean,
    ): readonly ValidationRule[];
    addValidationMetadata(rule: object): void;
  };
}

/** The DTOs of one input. The libraries are passed in, so that they are the copies that the DTOs registered with. */
export interface DtoOptions {
  /** By the JSON Pointer of each object's node in the schema. */
  readonly objects: Readonly<Record<string, DtoPlan>>;
  readonly validator?: Validator;
  readonly transformer?: Transformer;
  /** Empty arguments mean that the parameter was left out, so there is nothing to build. */
  readonly optional?: true;
}
