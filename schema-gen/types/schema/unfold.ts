import { mapSubschemas } from "../../../src/schema/subschemas.js";
import { constrains, type Doc } from "../docs/doc.js";
import { ReadAborted } from "../read/refusals.js";
import { createFormat, SOURCE, type Draft, type SchemaNode, type SharedType } from "./model.js";
import { repeatedTypes } from "./repeated-types.js";

/** A schema as a tree in which no node is shared, so that nodes can be changed in place. */
export interface Unfolded {
  readonly root: Draft;
  /** By the `$ref` that points at each. */
  readonly definitions: Map<string, Draft>;
  /** The doc comments still to be applied, those of inner schemas first. */
  readonly pending: [Draft, readonly Doc[]][];
}

/**
 * Formats a model. Recursive types go to `$defs`, and with `shareRepeated` so do types that are used more than once.
 * Throws `ReadAborted` past `maxSchemas` subschemas.
 */
export function unfold(model: SchemaNode, shareRepeated: boolean, maxSchemas: number): Unfolded {
  const format = createFormat();
  const repeated = shareRepeated ? repeatedTypes(format(model), format) : new Set<SharedType>();
  const definitions = new Map<string, Draft>();
  const pending: Unfolded["pending"] = [];
  const references = new Map<SharedType, string>();
  let count = 0;

  function refer(type: SharedType): string {
    const known = references.get(type);
    if (known !== undefined) return known;
    const base = `#/$defs/${type.name ?? type.label}`;
    let reference = base;
    for (let suffix = 2; definitions.has(reference); suffix++) reference = `${base}${suffix}`;
    references.set(type, reference);
    definitions.set(reference, {});
    if (type.body) definitions.set(reference, copy(format(type.body), []));
    return reference;
  }

  /** `outer` are the comments from further out that are about this schema or a property in it. */
  function copy(whole: Draft, outer: readonly Doc[]): Draft {
    if (++count > maxSchemas) throw new ReadAborted();
    const { $docs = [], $recursive, [SOURCE]: type, ...draft } = whole;
    const docs = [...outer, ...$docs];
    // A definition serves all its uses, so a use that is altered or constrained gets its own copy.
    const body = type?.body && repeated.has(type) ? format(type.body) : undefined;
    const isAltered =
      body &&
      [...Object.keys(body), ...Object.keys(draft)].some(
        (key) => key !== "$docs" && key !== "$note" && body[key] !== whole[key],
      );
    const isPlainUse = body && !isAltered && !docs.some((doc) => doc.path?.length || constrains(doc));
    let schema: Draft;
    if ($recursive) schema = { $ref: refer($recursive), ...draft };
    else if (type && isPlainUse)
      schema = { $ref: refer(type), ...(draft.$note && !body.$note && { $note: draft.$note }) };
    else
      schema = mapSubschemas<Draft>(draft, (inner, [keyword, name]) =>
        copy(inner, docsFor(docs, keyword, name)),
      );
    const own = isPlainUse ? $docs.filter((doc) => !body.$docs?.includes(doc)) : $docs;
    if (own.length > 0) pending.push([schema, own]);
    return schema;
  }

  // Providers want the root spelled out, even if the same type is a definition as well.
  const { $recursive, $docs = [], ...rest } = format(model);
  const body: Draft = $recursive?.body ? format($recursive.body) : rest;
  const root = copy(
    { ...body, [SOURCE]: undefined, $docs: [...$docs, ...($recursive ? (body.$docs ?? []) : [])] },
    [],
  );
  return { root, definitions, pending };
}

/** The comments that reach into one subschema, as `@param query.text` does into a property. */
function docsFor(docs: readonly Doc[], keyword: string, name: string | undefined): readonly Doc[] {
  if (keyword === "anyOf") return docs;
  if (keyword === "items") return docs.filter(({ path }) => path?.length);
  if (keyword !== "properties") return [];
  return docs.filter(({ path }) => path?.[0] === name).map((doc) => ({ ...doc, path: doc.path?.slice(1) }));
}
