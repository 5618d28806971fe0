import { cached } from "../json/cached.js";
import { canonicalText, isObject, type JsonSchema } from "../json/json.js";
import { RefResolver } from "../schema/ref-resolver.js";
import { allSubschemas, subschemasOf } from "../schema/subschemas.js";
import { docComment, notesOf } from "./doc-comment.js";
import { typeOf, type RefWriter } from "./type-writer.js";

/** In a namespace, a type named `Event` or `Promise` cannot clash with the standard library's. */
const NAMESPACE = "T";

/** The targets of `$ref`s as named types. Tools that have an equal one share it. */
export class NamedTypes {
  readonly #byContent = new Map<string, string>();
  readonly #textIds = new Map<string, number>();
  readonly #taken = new Set<string>();
  /** Written after the schema that refers to them, so that a long chain of references does not fill the stack. */
  readonly #writers: (() => string)[] = [];

  /** The `RefWriter` for the subschemas of `root`. */
  writerFor(root: JsonSchema): RefWriter {
    let resolver: RefResolver | undefined;
    const names = new Map<JsonSchema, string>();
    const targetOf = (schema: JsonSchema): unknown =>
      typeof schema.$ref === "string"
        ? (resolver ??= new RefResolver(root)).resolve(schema.$ref, schema)
        : undefined;

    const parts = new Map<JsonSchema, { textId: number; targets: JsonSchema[] }>();
    const partOf = (schema: JsonSchema) =>
      cached(parts, schema, () => ({
        textId: cached(this.#textIds, canonicalText(schema), () => this.#textIds.size),
        targets: allSubschemas(schema).map(targetOf).filter(isObject),
      }));
    const sameValue = (schema: JsonSchema): JsonSchema[] =>
      [...subschemasOf(schema, "value"), targetOf(schema)].filter(isObject);

    const writeRef: RefWriter = (schema) => {
      const target = targetOf(schema);
      if (!isObject(target)) return target === false ? "never" : "unknown";
      return cached(names, target, () => {
        // TypeScript refuses `type A = A | string`, and so does the dispatcher.
        if (reachable(target, sameValue).has(target)) return "unknown";
        const wanted = nameIn(String(schema.$ref));
        // Equal text is not enough, since its references may lead to different types.
        const involved = [target, ...reachable(target, (inner) => partOf(inner).targets)];
        const content = `${wanted} ${involved.map((inner) => partOf(inner).textId).join()}`;
        return cached(this.#byContent, content, () => this.#add(wanted, target, writeRef));
      });
    };
    return writeRef;
  }

  /** The declarations of all types that have been referred to, or nothing. */
  toString(): string {
    const types: string[] = [];
    for (const write of this.#writers) types.push(write());
    return types.length > 0 ? `declare namespace ${NAMESPACE} {\n${types.join("\n")}\n}\n` : "";
  }

  #add(wanted: string, schema: JsonSchema, writeRef: RefWriter): string {
    let name = wanted;
    for (let number = 2; this.#taken.has(name); number++) name = `${wanted}${number}`;
    this.#taken.add(name);
    this.#writers.push(() => `${docComment(notesOf(schema))}type ${name} = ${typeOf(schema, writeRef)};`);
    return `${NAMESPACE}.${name}`;
  }
}

/** All that `next` leads to, step by step. It holds `start` only if that leads back to itself. */
function reachable(start: JsonSchema, next: (schema: JsonSchema) => JsonSchema[]): Set<JsonSchema> {
  const found = new Set(next(start));
  for (const schema of found) for (const inner of next(schema)) found.add(inner);
  return found;
}

/** A type's name from the last step of a reference. The capital keeps it from being a keyword. */
function nameIn(ref: string): string {
  const words = (ref.split("/").at(-1) ?? "").replace(/%[\dA-F]{2}/gi, " ").match(/[A-Za-z\d]+/g) ?? [];
  const name = words
    .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
    .join("")
    .slice(0, 60);
  return /^[A-Z]/.test(name) ? name : `Type${name}`;
}
