// The only file that uses the type model and formatter of ts-json-schema-generator. It adds what they lack.
import {
  AnnotatedType,
  BaseType,
  createFormatter,
  DEFAULT_CONFIG,
  ObjectProperty,
  ObjectType,
  type Definition,
} from "ts-json-schema-generator";
import type { Conversion } from "../../../src/arguments/generated-format.js";
import type { Doc } from "../docs/doc.js";
import { idOf } from "../type-facts.js";

export {
  ArrayType,
  BooleanType,
  LiteralType,
  NeverType,
  NullType,
  NumberType,
  StringType,
  UnionType,
  UnknownType,
} from "ts-json-schema-generator";

/** A type in ts-json-schema-generator's model. */
export type SchemaNode = BaseType;

/** See `Draft`. */
export const SOURCE = Symbol("source type");

/** A schema that is not finished yet. `finish` removes the keys that are not JSON Schema. */
export interface Draft {
  [keyword: string]: unknown;
  anyOf?: Draft[];
  properties?: Record<string, Draft>;
  required?: string[];
  $ref?: string;
  $convert?: Conversion;
  /** The doc comments still to be applied. Earlier ones override later ones. */
  $docs?: readonly Doc[];
  /** A recursive type, which becomes a `$ref`. */
  $recursive?: SharedType;
  /** Text that is added to the description once the comments are applied. */
  $note?: string;
  /** The type that this is an inlined copy of. The key is a symbol, so that the formatter passes it on unseen. */
  [SOURCE]?: SharedType;
}

/** Turns a model into a draft. */
export type Format = (model: SchemaNode) => Draft;

/** A type that writes its own schema, because the formatter would write it wrongly or in draft 7. */
export class CustomType extends BaseType {
  constructor(readonly write: (format: Format) => Draft) {
    super();
  }

  getId(): string {
    return `custom-${idOf(this)}`;
  }
}

/** A type that is read once, however often it is used. It is inlined unless it is recursive, or the schema is large. */
export class SharedType extends CustomType {
  body: SchemaNode | undefined;
  /** Its name in `$defs`, once it is known to be recursive. */
  name: string | undefined;

  /** `label` is its name in `$defs` if it is only there because it is repeated. */
  constructor(readonly label: string) {
    super((format) =>
      this.name === undefined && this.body ? { ...format(this.body), [SOURCE]: this } : { $recursive: this },
    );
  }
}

class WithKeywords extends AnnotatedType {
  // A union drops members with the same id, and the inherited id is a 32-bit hash, which may collide.
  override getId(): string {
    return `keywords-${idOf(this)}`;
  }
}

/** One property of an object type. */
export interface Property {
  readonly name: string;
  readonly model: SchemaNode;
  readonly required: boolean;
}

/** An object type with these properties and, if `others` is `false`, no more. */
export function objectOf(properties: readonly Property[], others: SchemaNode | boolean): SchemaNode {
  // The formatter strips quotes from a name and loses `__proto__`, so each name gets a temporary dot in front.
  const dotted = properties.map(
    ({ name, model, required }) => new ObjectProperty(`.${name}`, model, required),
  );
  return new CustomType((format) => {
    const draft = { ...format(new ObjectType("object", [], dotted, others)) };
    const entries = Object.entries(draft.properties ?? {}).map(
      ([name, each]) => [name.slice(1), each] as const,
    );
    if (draft.properties) draft.properties = Object.fromEntries(entries);
    if (draft.required) draft.required = draft.required.map((name) => name.slice(1));
    return draft;
  });
}

/** `model`, with more keywords in its schema. */
export function withKeywords(model: SchemaNode, keywords: Draft): SchemaNode {
  return new WithKeywords(model, keywords, false);
}

/** `model`, with comments whose text and tags go into its schema. */
export function documented(model: SchemaNode, docs: readonly Doc[]): SchemaNode {
  if (docs.length === 0) return model;
  return new CustomType((format) => {
    const draft = format(model);
    return { ...draft, $docs: [...docs, ...(draft.$docs ?? [])] };
  });
}

/** Creates a formatter. It caches, so drafts share parts and must not be mutated. */
export function createFormat(): Format {
  const formatter = createFormatter({ ...DEFAULT_CONFIG }, (chain) => {
    chain.addTypeFormatter({
      supportsType: (type) => type instanceof CustomType,
      getDefinition: (type) => (type as CustomType).write(format) as Definition,
      getChildren: () => [],
    });
  });
  const format: Format = (model) => formatter.getDefinition(model) as Draft;
  return format;
}
