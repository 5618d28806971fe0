import { cached } from "../json/cached.js";
import { fold, groupByFold } from "../json/spelling.js";
import { regExpOf } from "./patterns.js";
import { RefResolver } from "./ref-resolver.js";
import {
  allowsType,
  declared,
  isConstraining,
  itemSchema,
  ownLiterals,
  type Kind,
  type Schema,
  type SchemaObject,
} from "./schema-object.js";

/** Answers questions about a normalized schema that depend on no value, and caches the answers. */
export class SchemaGraph {
  private resolver: RefResolver | undefined;
  private readonly targets = new Map<string, Schema>();
  private readonly patterns = new Map<string, RegExp | undefined>();
  // Weak, because feedback asks about schemas that it makes up for one message.
  private readonly partsOf = new WeakMap<SchemaObject, SchemaObject[]>();
  private readonly reachableFrom = new WeakMap<SchemaObject, SchemaObject[]>();
  private readonly literalsOf = new WeakMap<SchemaObject, unknown[]>();
  private readonly spellingsOf = new WeakMap<SchemaObject, Map<string, string[]>>();
  private readonly kindsOf = new WeakMap<SchemaObject, Map<Kind, boolean>>();

  constructor(
    readonly root: Schema,
    readonly formats: Readonly<Record<string, (value: unknown) => boolean>> = {},
  ) {}

  /** The schema that a `$ref` points to. */
  target(ref: string): Schema {
    return cached(
      this.targets,
      ref,
      () => (this.resolver ??= new RefResolver(this.root)).resolve(ref) as Schema,
    );
  }

  matches(pattern: string, text: string): boolean {
    return cached(this.patterns, pattern, () => regExpOf(pattern))?.test(text) ?? false;
  }

  /** The schemas that must hold beside `node`'s own keywords. */
  conjuncts(node: SchemaObject): Schema[] {
    return [...(node.$ref === undefined ? [] : [this.target(node.$ref)]), ...(node.allOf ?? [])];
  }

  /** The schema and all that must hold with it, through `$ref` and `allOf`. */
  parts(schema: Schema): SchemaObject[] {
    if (typeof schema === "boolean") return [];
    return cached(this.partsOf, schema, () => closure(schema, (node) => this.conjuncts(node)));
  }

  /** The schema and all that may apply to the same value. */
  reachable(schema: Schema): SchemaObject[] {
    if (typeof schema === "boolean") return [];
    return cached(this.reachableFrom, schema, () =>
      closure(schema, (node) => [...this.conjuncts(node), ...unionsOf(node).flat(), node.then, node.else]),
    );
  }

  /** Every value that some `const` or `enum` of the schema names. */
  literals(schema: Schema): unknown[] {
    if (typeof schema === "boolean") return [];
    return cached(this.literalsOf, schema, () => [
      ...new Set(this.reachable(schema).flatMap((node) => ownLiterals(node) ?? [])),
    ]);
  }

  /** The strings among the schema's literals that `text` is a spelling of, white space around either aside. */
  spellings(schema: Schema, text: string): readonly string[] {
    if (typeof schema === "boolean") return [];
    const words = (): string[] => this.literals(schema).filter((literal) => typeof literal === "string");
    const groups = cached(this.spellingsOf, schema, () => groupByFold(words(), (word) => word.trim()));
    return (groups.size > 0 && groups.get(fold(text.trim()))) || [];
  }

  /** Whether the schema takes values of a kind in general, rather than none or only listed ones. */
  takes(schema: Schema, kind: Kind): boolean {
    if (typeof schema === "boolean") return schema;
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

  /** The schemas that the first item of an array may have to fit. */
  itemSchemas(schema: Schema): Schema[] {
    return this.reachable(schema).flatMap((node) => itemSchema(node, 0) ?? []);
  }

  /** The property names that a schema declares, through `$ref` and `allOf`. */
  declaredKeys(schema: Schema): string[] {
    return this.parts(schema)
      .flatMap((part) => Object.entries(part.properties ?? {}))
      .flatMap(([key, property]) => (forbidsAll(property) ? [] : [key]));
  }

  /** The property names that a schema, or any member of its unions, declares. */
  possibleKeys(schema: Schema): string[] {
    return this.reachable(schema).flatMap((node) => Object.keys(node.properties ?? {}));
  }

  /** Whether the schema, or any member of its unions, has `key` in `properties` or `patternProperties`. */
  knowsKey(schema: Schema, key: string): boolean {
    return this.reachable(schema).some((node) => this.namedSchemas(node, key).length > 0);
  }

  /** Whether the schema, or any member of its unions, says what the values of undeclared keys are. */
  isRecord(schema: Schema): boolean {
    return this.reachable(schema).some((node) => isConstraining(node.additionalProperties));
  }

  /** Whether the schema requires `key`, through `$ref` and `allOf`. */
  requires(schema: Schema, key: string): boolean {
    return this.parts(schema).some((part) => part.required?.includes(key));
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
  return [anyOf, oneOf].filter((members) => members !== undefined);
}

/** Whether the schema is one of the usual spellings of "no value". */
export function forbidsAll(schema: Schema): boolean {
  if (typeof schema === "boolean") return !schema;
  return schema.not === true || (typeof schema.not === "object" && Object.keys(schema.not).length === 0);
}

function closure(start: SchemaObject, next: (node: SchemaObject) => (Schema | undefined)[]): SchemaObject[] {
  const found = new Set([start]);
  for (const node of found)
    for (const schema of next(node)) if (typeof schema === "object") found.add(schema);
  return [...found];
}
