import type { StandardSchemaV1 } from "@standard-schema/spec";
import { cached } from "../../json/cached.js";
import { isObject } from "../../json/json.js";
import type { Issue, Path } from "../issue.js";
import type { InvalidArguments } from "../parsed-arguments.js";
import type { StandardSchema } from "../validate/standard-schema.js";
import { writtenSchemaOf } from "./json-schema-of.js";

/** The model is told of no more problems than this. */
export const MAX_ISSUES = 100;

const shapeKeepers = /* @__PURE__ */ new WeakMap<StandardSchema, boolean>();

/** Runs a library's own checks, defaults and transforms on a value. */
export async function runSchema(
  schema: StandardSchema,
  given: unknown,
): Promise<{ ok: true; value: unknown; keepsShape: boolean } | InvalidArguments> {
  const result = await schema["~standard"].validate(given);
  if (result.issues) return { ok: false, issues: Array.from(result.issues.slice(0, MAX_ISSUES), issueOf) };
  const keepsShape = cached(shapeKeepers, schema, () => keepsShapeOfInput(schema));
  // zod takes the first member of a union that fits once it has stripped the keys that the member lacks.
  const issues: Issue[] = [];
  if (keepsShape) findDropped(given, result.value, [], issues);
  return issues.length > 0 ? { ok: false, issues } : { ok: true, value: result.value, keepsShape };
}

/** Whether the schema's output has the same JSON Schema as its input, apart from defaults. A transform changes it. */
function keepsShapeOfInput(schema: StandardSchema): boolean {
  const differsAnyway = (key: string, value: unknown): boolean =>
    key === "default" ||
    (key === "required" && Array.isArray(value)) ||
    (key === "additionalProperties" && value === false);
  const shape = (side: "input" | "output"): string =>
    JSON.stringify(writtenSchemaOf(schema, side), (key, value: unknown) =>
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
