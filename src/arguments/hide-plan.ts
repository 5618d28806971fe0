// What `.tools.ts` files of format 2 hold in place of a `ResultPlan`.

/**
 * What to remove from a tool's results. The first rule is for the whole result. Rules refer to each other by
 * index, which allows recursive types.
 */
export type HidePlan = readonly HideRule[];

/** What to remove from the values of one type. */
export interface HideRule {
  /** Members that become non-enumerable: private, protected, excluded or internal. User code can still read them. */
  readonly hide?: readonly string[];
  /** Members that are removed outright, because the type does not have them, as with `Omit` and `Pick`. */
  readonly omit?: readonly string[];
  /** If present, every other member is hidden, as with `@Exclude()` on a class. */
  readonly only?: readonly string[];
  /** Getters with `@Expose()`, which become enumerable. */
  readonly expose?: readonly string[];
  /** Further rules for instances of classes that the type does not name, by the name of the class. */
  readonly instances?: Readonly<Record<string, number>>;
  /** The rule for each property or tuple element. `null` exempts one from `values` and `items`. */
  readonly properties?: Readonly<Record<string, number | null>>;
  /** The rule for all other properties, from an index signature. */
  readonly values?: number;
  /** The rule for the items of an array, set or iterator, and for the `[key, value]` entries of a map. */
  readonly items?: number;
  /** The rules for what `toJSON()` returns. Without them, this rule applies to it. */
  readonly toJSON?: readonly number[];
  /** The object types of a union. */
  readonly anyOf?: readonly UnionMember[];
}

/** One member of a union, and how to recognise its values. */
export interface UnionMember {
  /** Absent if the member hides nothing. */
  readonly rule?: number;
  /** The name of its class, if it is one. */
  readonly class?: string;
  /** True if it has private members, so that a plain object cannot be one. */
  readonly nominal?: true;
  /** The values that its properties of literal types may have. */
  readonly literals?: Readonly<Record<string, readonly (string | number | boolean)[]>>;
  readonly required?: readonly string[];
  readonly optional?: readonly string[];
}
