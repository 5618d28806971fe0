import { cached } from "../json/cached.js";
import { canonicalText, isObject, type JsonSchema } from "../json/json.js";
import { RefResolver } from "../schema/ref-resolver.js";
import { subschemasOf } from "../schema/subschemas.js";
import { docComment, notesOf } from "./doc-comment.js";
import { typeOf, type RefWriter } from "./type-writer.js";

/** In a namespace, a type named `Event` or `Promise` cannot clash with the standard library's. */
const NAMESPACE = "T";

/** The targets of `$ref`s as named types. Tools that have an equal one share it. */
export class NamedTypes {
  readonly #byContent = new Map<string, string>();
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

    const writeRef: RefWriter = (schema) => {
      const target = targetOf(schema);
      if (!isObject(target)) return target === false ? "never" : "unknown";
      return cached(names, target, () => {
        // TypeScript refuses `type A = A | string`, and so does the dispatcher.
        if (reachable(target, targetOf, "value").has(target)) return "unknown";
        const wanted = nameIn(String(schema.$ref));
        const referred = [...reachable(target, targetOf)].flatMap((inner) => targetOf(inner) ?? []);
        const content = canonicalText([wanted, target, ...new Set(referred)]);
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

/** The schemas inside `start`, and those that references lead to. It holds `start` only if that leads to itself. */
function reachable(
  start: JsonSchema,
  targetOf: (schema: JsonSchema) => unknown,
  appliesTo?: "value",
): Set<JsonSchema> {
  const next = (schema: JsonSchema): JsonSchema[] =>
    [...subschemasOf(schema, appliesTo), targetOf(schema)].filter(isObject);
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
