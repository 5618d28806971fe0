import { explain } from "./explain.js";
import { formats } from "./formats.js";
import type { Issue } from "./issue.js";
import type { JsonSchema } from "./json.js";
import { Judge } from "./judge.js";
import { SchemaGraph } from "./schema-graph.js";

/** The problems of a JSON value under a draft 2020-12 schema whose references are local JSON Pointers. */
export function checkValue(schema: JsonSchema, value: unknown): Issue[] {
  return explain(new Judge(new SchemaGraph(schema, formats)), value);
}
