import { quote } from "../../json/describe-value.js";
import { listed } from "../../json/shorten.js";
import { fold, nearest } from "../../json/spelling.js";
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import { declared, type Schema, type SchemaObject } from "../../schema/schema-object.js";
import { describeSchema } from "./describe-schema.js";
import { suggestion } from "./mismatch-message.js";

/** Why an object may not have `key`, if it may not. `meant` is the absent property that it seems to misspell. */
export function unknownKeyProblem(
  interpreter: SchemaInterpreter,
  schema: Schema,
  object: object,
  key: string,
): { message: string; meant?: string } | undefined {
  const { graph } = interpreter;
  const parts = graph.parts(schema);
  const names = parts.find((part) => !interpreter.accepts(part.propertyNames, key))?.propertyNames;
  if (names !== undefined) {
    const expected = describeSchema(graph, names) + suggestion(key, graph.literals(names));
    return { message: `not an allowed property name; expected ${expected}` };
  }
  const isClosed = (part: SchemaObject): boolean =>
    declared(part, key) === undefined && interpreter.childSchemas(part, object, key).includes(false);
  if (!parts.some(isClosed)) return undefined;
  const known = [...new Set(graph.declaredKeys(schema))];
  const twin = known.find((name) => Object.hasOwn(object, name) && fold(name) === fold(key) && name !== key);
  if (twin) return { message: `unknown property, and ${quote(twin)} is there too; send only that one` };
  const [meant] = nearest(
    key,
    known.filter((name) => !Object.hasOwn(object, name)),
  );
  if (meant !== undefined) return { message: `unknown property; did you mean ${quote(meant)}?`, meant };
  return {
    message: `unknown property; ${known.length ? `allowed: ${listed(known, quote, 200)}` : "leave it out"}`,
  };
}

/** The message for a required property that is missing from an object with `givenKeys`. */
export function missingKeyMessage(
  graph: SchemaGraph,
  schema: Schema,
  key: string,
  givenKeys: readonly string[],
): string {
  const propertyOf = (name: string): Schema | undefined =>
    graph.parts(schema).flatMap((part) => declared(part, name) ?? [])[0];
  const property = propertyOf(key);
  const [similar] = nearest(key, givenKeys).filter((name) => propertyOf(name) === undefined);
  const expected = property === undefined ? "" : `; expected ${describeSchema(graph, property)}`;
  return `required property is missing${expected}${similar ? `; got ${quote(similar)} in its place` : ""}`;
}
