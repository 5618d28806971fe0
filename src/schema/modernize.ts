import { isObject, type JsonSchema } from "../json/json.js";

/**
 * A shallow copy of one schema with the keywords of older drafts, and OpenAPI's `nullable`, rewritten as draft
 * 2020-12. Only draft 4 may write `exclusiveMinimum` and `exclusiveMaximum` as flags.
 */
export function modernize(source: JsonSchema, isDraft4: boolean): JsonSchema {
  const { additionalItems, nullable, dependencies, ...rest } = source;
  const modern: Record<string, unknown> = rest;
  if (Array.isArray(source.items))
    Object.assign(modern, { prefixItems: source.items, items: additionalItems });
  if (nullable === true && source.type) modern.type = [...new Set([source.type, "null"].flat())];
  for (const [name, needs] of Object.entries(isObject(dependencies) ? dependencies : {})) {
    const keyword = Array.isArray(needs) ? "dependentRequired" : "dependentSchemas";
    modern[keyword] = { [name]: needs, ...(modern[keyword] as object | undefined) };
  }
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (!isDraft4 || typeof source[flag] !== "boolean") continue;
    modern[flag] = source[flag] ? source[bound] : undefined;
    if (source[flag]) delete modern[bound];
  }
  return Object.fromEntries(Object.entries(modern).filter(([, value]) => value !== undefined));
}

/** Whether a schema declares draft 4 or older. */
export function isDraft4(root: JsonSchema): boolean {
  return /draft-0[34]/.test(String(root.$schema));
}
