// MCP carries the variables of a URI and the arguments of a prompt as text, whatever their type.
import { isObject, type JsonSchema } from "../../../json/json.js";
import { SchemaInterpreter } from "../../../schema/interpreter.js";
import type { Schema } from "../../../schema/schema-object.js";
import { jsonOrText } from "../../json-or-text.js";
import { graphOf } from "../../output-schema.js";

/** The schemas that `parameters` has for one property, and the test of whether a value fits one. */
function propertyOf(parameters: JsonSchema, name: string) {
  const graph = graphOf(parameters);
  const interpreter = new SchemaInterpreter(graph);
  const schemas: Schema[] = graph
    .reachable(graph.root)
    .flatMap((node) => interpreter.childSchemas(node, { [name]: "" }, name));
  return {
    nodes: schemas.flatMap((schema) => graph.reachable(schema)),
    accepts: (value: unknown) => schemas.some((schema) => interpreter.accepts(schema, value)),
  };
}

/**
 * The JSON text of the arguments. A value stays a string if its type takes it as one, and is otherwise read as JSON.
 * It is left as text so that the dispatcher still sees a number that JavaScript would round.
 */
export function argumentsFromText(
  parameters: JsonSchema,
  texts: Iterable<readonly [string, unknown]>,
): string {
  const members = [...texts].flatMap(([name, text]) => {
    const member = (json: string): string[] => [`${JSON.stringify(name)}:${json}`];
    const { nodes, accepts } = propertyOf(parameters, name);
    if (typeof text !== "string" || accepts(text)) return member(JSON.stringify(text));
    // A form sends the fields that were left empty too.
    if (text === "") return [];
    const value = jsonOrText(text);
    const wantsString = nodes.some(({ type }) => [type].flat().includes("string"));
    return member(
      typeof value !== "string" && (!wantsString || accepts(value)) ? text : JSON.stringify(text),
    );
  });
  return `{${members.join()}}`;
}

/** The values that an argument's type lists, as text. */
export function listedValues(parameters: JsonSchema, name: string): string[] {
  const { nodes, accepts } = propertyOf(parameters, name);
  const values = nodes.flatMap((node): readonly unknown[] => {
    if ("const" in node) return [node.const];
    return node.enum ?? ([node.type].flat().includes("boolean") ? [true, false] : []);
  });
  const scalars = values.filter((value) => typeof value !== "object" && accepts(value));
  return [...new Set(scalars.map(String))];
}

/** The arguments of a prompt, as MCP lists them. */
export function promptArguments(parameters: JsonSchema): object[] {
  const { properties, required } = parameters;
  return Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => {
    const types = propertyOf(parameters, name).nodes.flatMap(({ type }) => type ?? []);
    const hint = types.some((type) => type === "object" || type === "array") && "(as JSON)";
    const description = [isObject(schema) && schema.description, hint].filter(Boolean).join(" ") || undefined;
    return { name, description, required: Array.isArray(required) && required.includes(name) };
  });
}
