// Makes sample values from a JSON Schema, and faulty variants of them. The same seed gives the same values.

const STRINGS = {
  "date-time": "2026-01-02T03:04:05Z",
  date: "2026-01-02",
  uri: "https://example.com/",
  byte: "AQI=",
};
// A string with a pattern is the first of these that matches.
const PATTERN_CANDIDATES = ["12", "1.5", "a", "a/b", "a.b", "#a"];
const MAX_OPTIONAL_DEPTH = 6;

/** A generator of numbers in [0, 1). */
export function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/** A value that fits `root`. `share` is the chance that an optional property is present. */
export function sampleOf(root, random, share) {
  const pick = (list) => list[Math.floor(random() * list.length)];
  const isPossible = (schema) => !schema.not;

  function make(schema, depth) {
    if (schema.$ref) return make(root.$defs[schema.$ref.split("/").at(-1)], depth);
    if ("const" in schema) return schema.const;
    if (schema.enum) return pick(schema.enum);
    if (schema.anyOf) return make(pick(schema.anyOf), depth + 0.5);
    const isShallow = depth < MAX_OPTIONAL_DEPTH;
    switch (pick([schema.type ?? "string"].flat())) {
      case "object": {
        const entries = Object.entries(schema.properties ?? {}).filter(
          ([name, each]) =>
            schema.required?.includes(name) ||
            (isShallow && isPossible(each) && random() < share / (depth + 1)),
        );
        const isRecord =
          entries.length === 0 && typeof schema.additionalProperties === "object" && !schema.propertyNames;
        if (isRecord && isShallow) entries.push(["key", schema.additionalProperties]);
        return Object.fromEntries(entries.map(([name, each]) => [name, make(each, depth + 1)]));
      }
      case "array": {
        const length = Math.min(
          Math.max(schema.minItems ?? 0, isShallow ? 1 : 0),
          schema.maxItems ?? Infinity,
        );
        return Array.from({ length }, (_, index) =>
          make(schema.prefixItems?.[index] ?? schema.items ?? {}, depth + 1),
        );
      }
      case "string":
        if (schema.pattern)
          return PATTERN_CANDIDATES.find((text) => new RegExp(schema.pattern, "u").test(text));
        return STRINGS[schema.format] ?? "x".repeat(schema.minLength ?? 1);
      case "boolean":
        return random() < 0.5;
      case "null":
        return null;
      default:
        return schema.minimum > 0 ? schema.minimum : Math.min(1, schema.maximum ?? 1);
    }
  }
  return make(root, 0);
}

/** A function that makes one random change to a value with the shape of `sample`: it removes or replaces a property. */
export function mutationOf(sample, random) {
  const paths = pathsIn(sample);
  const path = paths[Math.floor(random() * paths.length)];
  if (!path) return undefined;
  const replacements = [undefined, undefined, null, true, 7, "other"];
  // The compiler lets any value fit an empty interface, where the schema asks for an object, so `{}` is only removed.
  const isEmpty = JSON.stringify(path.reduce((inner, key) => inner[key], sample)) === "{}";
  const replacement = isEmpty ? undefined : replacements[Math.floor(random() * replacements.length)];
  return (value) => {
    const copy = structuredClone(value);
    const owner = path.slice(0, -1).reduce((inner, key) => inner[key], copy);
    if (replacement === undefined) delete owner[path.at(-1)];
    else owner[path.at(-1)] = replacement;
    return copy;
  };
}

function pathsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => [
    ...(Array.isArray(value) ? [] : [[key]]),
    ...pathsIn(inner).map((path) => [key, ...path]),
  ]);
}

/** A value as a TypeScript expression. */
export function literalOf(value) {
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(literalOf).join(", ")}]`;
  if (value instanceof Date) return "new Date(0)";
  if (Buffer.isBuffer(value)) return "Buffer.alloc(0)";
  if (value instanceof Uint8Array) return "new Uint8Array()";
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${JSON.stringify(key)}: ${literalOf(inner)}`)
    .join(", ")} }`;
}
