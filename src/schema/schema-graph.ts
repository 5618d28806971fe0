import { cached } from "../json/cached.js";
import { atPointer } from "../json/json-pointer.js";
import {
  allowsType,
  declared,
  ownLiterals,
  regExpOf,
  type Kind,
  type SchemaObject,
  type Schema,
} from "./schema-object.js";
import { fold } from "../json/spelling.js";

const NO_UNIONS: Schema[][] = [];

/** Answers questions about a schema that depend on no value, and remembers the answers. */
export class SchemaGraph {
  private readonly targets = new Map<string, Schema>();
  private readonly patterns = new Map<string, RegExp>();
  private readonly partsOf = new Map<Schema, SchemaObject[]>();
  private readonly reachableFrom = new Map<Schema, SchemaObject[]>();
  private readonly literalsOf = new Map<Schema, unknown[]>();
  private readonly spellingsOf = new Map<Schema, Map<string, string[]>>();
  private readonly kindsOf = new Map<Schema, Map<Kind, boolean>>();

  constructor(
    readonly root: Schema,
    readonly formats: Readonly<Record<string, (value: unknown) => boolean>> = {},
  ) {}

  target(ref: string): Schema {
    return cached(this.targets, ref, () => atPointer(this.root, decodeURIComponent(ref.slice(1))) as Schema);
  }

  matches(pattern: string, text: string): boolean {
    return cached(this.patterns, pattern, () => regExpOf(pattern)).test(text);
  }

  /** The schemas that must hold beside `node`' own keywords. */
  conjuncts(node: SchemaObject): Schema[] {
    return [...(node.$ref === undefined ? [] : [this.target(node.$ref)]), ...(node.allOf ?? [])];
  }

  /** The schema and all that must hold with it, through `$ref` and `allOf`. */
  parts(schema: Schema): SchemaObject[] {
    return (
      this.partsOf.get(schema) ??
      cached(this.partsOf, schema, () => closure(schema, (node) => this.conjuncts(node)))
    );
  }

  /** The schema and all that may apply to the same value. */
  reachable(schema: Schema): SchemaObject[] {
    return cached(this.reachableFrom, schema, () =>
      closure(schema, (node) => [...this.conjuncts(node), ...unionsOf(node).flat(), node.then, node.else]),
    );
  }

  /** Every value that some `const` or `enum` of the schema names. */
  literals(schema: Schema): unknown[] {
    return cached(this.literalsOf, schema, () => [
      ...new Set(this.reachable(schema).flatMap((node) => ownLiterals(node) ?? [])),
    ]);
  }

  /** The strings among the schema's literals that `text` is a spelling of. */
  spellings(schema: Schema, text: string): readonly string[] {
    const words = (): string[] => this.literals(schema).filter((literal) => typeof literal === "string");
    const groups = cached(this.spellingsOf, schema, () => groupByFold(words()));
    return (groups.size > 0 && groups.get(fold(text))) || [];
  }

  /** Whether the schema takes values of a kind in general, rather than none or only listed ones. */
  takes(schema: Schema, kind: Kind): boolean {
    if (typeof schema === "boolean") return schema;
    return this.kindsOf.get(schema)?.get(kind) ?? this.decideTakes(schema, kind);
  }

  private decideTakes(schema: SchemaObject, kind: Kind): boolean {
    return cached(
      cached(this.kindsOf, schema, () => new Map()),
      kind,
      () =>
        (allowsType(schema, kind) || (kind === "number" && allowsType(schema, "integer"))) &&
        ownLiterals(schema) === undefined &&
        !forbidsAll(schema) &&
        this.conjuncts(schema).every((part) => this.takes(part, kind)) &&
        unionsOf(schema).every((members) => members.some((member) => this.takes(member, kind))),
    );
  }

  /** The schemas that `properties` and `patternProperties` give for `key`. */
  namedSchemas(node: SchemaObject, key: string): Schema[] {
    const own = declared(node, key);
    const schemas = own === undefined ? [] : [own];
    if (node.patternProperties) {
      for (const [pattern, schema] of Object.entries(node.patternProperties)) {
        if (this.matches(pattern, key)) schemas.push(schema);
      }
    }
    return schemas;
  }

  /** The schemas that the property `key` must fit. */
  propertySchemas(node: SchemaObject, key: string): Schema[] {
    const named = this.namedSchemas(node, key);
    return named.length > 0 || node.additionalProperties === undefined ? named : [node.additionalProperties];
  }
}

/** The member lists of `anyOf` and `oneOf`. */
export function unionsOf({ anyOf, oneOf }: SchemaObject): Schema[][] {
  return anyOf ? (oneOf ? [anyOf, oneOf] : [anyOf]) : oneOf ? [oneOf] : NO_UNIONS;
}

/** Whether other schemas apply to the same value. */
export function combines(node: SchemaObject): boolean {
  return (
    (node.$ref ?? node.allOf ?? node.anyOf ?? node.oneOf ?? node.not ?? node.if ?? node.dependentSchemas) !==
    undefined
  );
}

/** Whether the schema is one of the usual spellings of "no value". */
export function forbidsAll(schema: Schema): boolean {
  if (typeof schema === "boolean") return !schema;
  return schema.not === true || (typeof schema.not === "object" && Object.keys(schema.not).length === 0);
}

/** The words by their folded form. */
export function groupByFold(words: Iterable<string>): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const word of words) cached(groups, fold(word), () => []).push(word);
  return groups;
}

function closure(start: Schema, next: (node: SchemaObject) => (Schema | undefined)[]): SchemaObject[] {
  const found = new Set(typeof start === "object" ? [start] : []);
  for (const node of found)
    for (const schema of next(node)) if (typeof schema === "object") found.add(schema);
  return [...found];
}
