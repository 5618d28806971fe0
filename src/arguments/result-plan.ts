// The generator writes these shapes into `.tools.ts` files, so they must stay readable by later versions.

/**
 * What a tool's return type lets leave. The first rule is for the whole result. Rules refer to each other by index,
 * which allows recursive types. `null` stands for a type without members, such as a string or a date.
 */
export type ResultPlan = readonly ResultRule[];

/** What may leave of the values of one type. If several rules apply, what any lists leaves unless one hides it. */
export interface ResultRule {
  /** The rule for each listed property or tuple element. */
  readonly members?: Readonly<Record<string, number | null>>;
  /** The rule for all other properties, from an index signature. */
  readonly values?: number | null;
  /** A pattern for the names of those, if the signature's key is a number or a template. */
  readonly keys?: string;
  /** The rule for the items of an array, set or iterator, and for the `[key, value]` entries of a map. */
  readonly items?: number | null;
  /** Marks `any` and `unknown`. All leaves, except that an object like one of these rules' loses what that hides. */
  readonly like?: readonly number[];
  /** The rules for what `toJSON()` returns. Without them, this rule applies to it. */
  readonly toJSON?: readonly number[];
  /** The object types of a union. */
  readonly anyOf?: readonly UnionMember[];
  /** Further rules for instances of classes that the type does not name. */
  readonly instances?: readonly ClassMatch[];
  /** Members that never leave. */
  readonly hide?: readonly string[];
  /** Members that leave only if a rule lists them, such as a column with `select: false`. */
  readonly unselected?: readonly string[];
  /** If present, every other member is hidden, as with `@Exclude()` on a class. */
  readonly only?: readonly string[];
  /** Getters, and members that their ORM hides, that a type picks by name. They are read from the instance. */
  readonly picked?: readonly string[];
  /** Listed members that are getters of a class. They leave only where a value holds them as data. */
  readonly getters?: readonly string[];
  /** Members whose `@Transform` makes them from a member that their class lacks. It runs only on a value that has that. */
  readonly needs?: Readonly<Record<string, string>>;
  /** Listed members that are promises. Reading TypeORM's lazy relations would start a query. */
  readonly lazy?: readonly string[];
  /** Listed members with `@Expose({ groups })`, which only a `serialize` that selects the group lets out. */
  readonly grouped?: readonly string[];
  /** The names that `@Expose({ name })` gives. */
  readonly renamed?: Readonly<Record<string, string>>;
  /** Members with a `@Transform`, each with the class that declares it, if generated code can refer to that. */
  readonly transformed?: Readonly<Record<string, number | null>>;
}

/** How to recognise the instances of a class. */
export interface ClassMatch {
  readonly rule: number;
  /** An index into the tool's `classes`. Absent if generated code cannot refer to the class. */
  readonly class?: number;
  /** Members that every value has. */
  readonly required?: readonly string[];
}

/** One member of a union, and how to recognise its values. Without `required` it always applies, as an array's does. */
export interface UnionMember extends ClassMatch {
  /** True if it has private members, so that a plain object cannot be one. */
  readonly nominal?: true;
  /** The values that its properties of literal types may have. */
  readonly literals?: Readonly<Record<string, readonly (string | number | boolean)[]>>;
}
