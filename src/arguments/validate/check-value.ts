import { explain } from "../feedback/explain.js";
import { formats } from "../../schema/formats.js";
import type { Issue } from "../issue.js";
import type { JsonSchema } from "../../json/json.js";
import { SchemaInterpreter } from "../../schema/interpreter.js";
import { SchemaGraph } from "../../schema/schema-graph.js";

/** The problems of a JSON value under a draft 2020-12 schema whose references are local JSON Pointers. */
export function checkValue(schema: JsonSchema, value: unknown): Issue[] {
  return explain(new SchemaInterpreter(new SchemaGraph(schema, formats)), value);
}
