import type { Json } from "../json/json.js";
import { allSubschemas, mapSubschemas } from "../schema/subschemas.js";

/** The JSON Pointer of a node in the tool's own schema. Symbols survive a spread, and never reach the wire. */
export const AT = Symbol();
/** What a node no longer enforces, as text for its description. */
export const NOTES = Symbol();

/** A schema in normal form: draft 2020-12, with `false` only as `additionalProperties` and `true` nowhere. */
export interface SchemaNode {
  readonly [keyword: string]: unknown;
  readonly [AT]?: string | undefined;
  readonly [NOTES]?: readonly string[];
  readonly $ref?: string;
  readonly type?: string | readonly string[];
  readonly description?: string;
  readonly enum?: readonly Json[];
  readonly properties?: Readonly<Record<string, SchemaNode>>;
  readonly patternProperties?: Readonly<Record<string, SchemaNode>>;
  readonly additionalProperties?: SchemaNode | false;
  readonly required?: readonly string[];
  readonly items?: SchemaNode;
  readonly prefixItems?: readonly SchemaNode[];
  readonly maxItems?: number;
  readonly anyOf?: readonly SchemaNode[];
  readonly oneOf?: readonly SchemaNode[];
  readonly allOf?: readonly SchemaNode[];
  readonly not?: SchemaNode;
}

/** A whole schema. `defs` holds, by `$ref`, the parts that are recursive or too large to repeat. */
export interface SchemaTree {
  readonly root: SchemaNode;
  readonly defs: ReadonlyMap<string, SchemaNode>;
}

/** A reason, with its place, why a schema cannot take the form that was asked for. */
export class SchemaProblem extends Error {
  constructor(
    readonly pointer: string,
    message: string,
    readonly remedy: string,
  ) {
    super(message);
  }
}

/** Keywords that describe a value and constrain nothing. */
export const ANNOTATIONS = [
  "title",
  "description",
  "default",
  "examples",
  "deprecated",
  "readOnly",
  "writeOnly",
];

/** Every node of `tree`. */
export function allNodes(tree: SchemaTree): SchemaNode[] {
  return [tree.root, ...tree.defs.values()].flatMap(allSubschemas);
}

/** A copy of `tree` with its root and each of its `defs` changed. */
export function mapParts(tree: SchemaTree, change: (part: SchemaNode) => SchemaNode): SchemaTree {
  return { root: change(tree.root), defs: new Map([...tree.defs].map(([ref, def]) => [ref, change(def)])) };
}

/** A copy of `tree` with every node changed, the innermost first. */
export function mapNodes(tree: SchemaTree, change: (node: SchemaNode) => SchemaNode): SchemaTree {
  const visit = (node: SchemaNode): SchemaNode => change(mapSubschemas(node, visit));
  return mapParts(tree, visit);
}

/** A copy of `node` that lacks `keywords`. */
export function without(node: SchemaNode, ...keywords: string[]): SchemaNode {
  const copy: Record<string, unknown> = { ...node };
  for (const keyword of keywords) delete copy[keyword];
  return copy;
}

/** `node` with only its annotations, such as `description`. */
export function annotationsOf(node: SchemaNode): SchemaNode {
  return without(node, ...Object.keys(node).filter((keyword) => !ANNOTATIONS.includes(keyword)));
}

/** `node` without its annotations. */
export function constraintsOf(node: SchemaNode): SchemaNode {
  return { ...without(node, ...ANNOTATIONS), [NOTES]: [] };
}

/** Whether `node` has no constraint, and so accepts every value. */
export function acceptsAll(node: SchemaNode): boolean {
  return Object.keys(node).every((keyword) => ANNOTATIONS.includes(keyword));
}

/** Whether `node` is the normal form of `false`. */
export function acceptsNothing(node: SchemaNode): boolean {
  return node.not !== undefined && acceptsAll(node.not);
}

/** `node` with a constraint that only its description will state. */
export function withNote(node: SchemaNode, note: string): SchemaNode {
  return node[NOTES]?.includes(note) ? node : { ...node, [NOTES]: [...(node[NOTES] ?? []), note] };
}

/** `node` with `remark` at the end of its description. */
export function withRemark(node: SchemaNode, remark: string): SchemaNode {
  return { ...node, description: `${node.description ?? ""} (${remark})`.trimStart() };
}

/** How a description states a keyword. A pattern stays as it is: JSON would double its backslashes. */
export function noteOf(keyword: string, value: unknown): string {
  const bare = typeof value === "string" && (keyword === "pattern" || keyword === "format");
  return `${keyword}: ${bare ? value : JSON.stringify(value)}`;
}

/** The schema that `node` declares for a property. */
export function propertyOf(node: SchemaNode, name: string): SchemaNode | undefined {
  return node.properties && Object.hasOwn(node.properties, name) ? node.properties[name] : undefined;
}

/** The only values that `node` takes, if it lists them. */
export function valuesOf(node: SchemaNode): readonly Json[] | undefined {
  return "const" in node ? [node.const as Json] : node.enum;
}

/** The types that `node` names, if it names any. */
export function typesOf(node: SchemaNode): readonly string[] | undefined {
  return typeof node.type === "string" ? [node.type] : node.type;
}
