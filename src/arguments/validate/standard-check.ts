import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { Issue, Path } from "../issue.js";
import { copyJson, isObject } from "../../json/json.js";
import type { ValidArguments, ParsedArguments } from "../parsed-arguments.js";
import type { StandardSchema } from "./standard-schema.js";

const MAX_ISSUES = 100;

/** The keywords that a library checks more exactly than its JSON Schema says: a pattern loses its flags there. */
export const LEFT_TO_THE_LIBRARY = ["format", "pattern"];

/** The last step of parsing for a schema of another library: its own checks, defaults and transforms. */
export function standardCheck(schema: StandardSchema): (valid: ValidArguments) => Promise<ParsedArguments> {
  const keepsShape = keepsShapeOfInput(schema);
  return async (valid) => {
    const result = await schema["~standard"].validate(copyJson(valid.json));
    if (result.issues) return { ok: false, issues: Array.from(result.issues.slice(0, MAX_ISSUES), issueOf) };
    // zod takes the first member of a union that fits once it has stripped the keys that the member lacks.
    const issues: Issue[] = [];
    if (keepsShape) findDropped(valid.json, result.value, [], issues);
    return issues.length > 0 ? { ok: false, issues } : { ...valid, value: result.value, keepsShape };
  };
}

/** Whether the schema's output has the same JSON Schema as its input, apart from defaults. A transform changes it. */
function keepsShapeOfInput(schema: StandardSchema): boolean {
  const { jsonSchema } = schema["~standard"] as unknown as StandardJSONSchemaV1.Props;
  const differsAnyway = (key: string, value: unknown): boolean =>
    key === "default" ||
    (key === "required" && Array.isArray(value)) ||
    (key === "additionalProperties" && value === false);
  const shape = (side: "input" | "output"): string =>
    JSON.stringify(jsonSchema[side]({ target: "draft-2020-12" }), (key, value: unknown) =>
      differsAnyway(key, value)
        ? undefined
        : isObject(value)
          ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
          : value,
    );
  try {
    return shape("input") === shape("output");
  } catch {
    return false;
  }
}

function findDropped(given: unknown, kept: unknown, path: Path, issues: Issue[]): void {
  if (typeof given !== "object" || given === null || typeof kept !== "object" || kept === null) return;
  for (const [key, value] of Array.isArray(given) ? given.entries() : Object.entries(given)) {
    if (issues.length >= MAX_ISSUES) return;
    if (Object.hasOwn(kept, key)) {
      if (typeof value === "object") findDropped(value, Reflect.get(kept, key), [...path, key], issues);
    } else if (typeof key === "string") {
      issues.push({
        path: [...path, key],
        message: "the tool would ignore this property here; leave it out, or check its name",
      });
    }
  }
}

function issueOf({ path = [], message }: StandardSchemaV1.Issue): Issue {
  return {
    path: Array.from(path, (segment) => {
      const key = typeof segment === "object" ? segment.key : segment;
      return typeof key === "number" ? key : String(key);
    }),
    message: String(message),
  };
}
