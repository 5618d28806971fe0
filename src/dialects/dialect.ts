import { isObject } from "../json/json.js";
import { loosenCycles } from "./loosen-cycles.js";
import { mapNodes, propertyOf, type SchemaNode, type SchemaTree } from "./schema-node.js";
import { splitTypes } from "./split-types.js";
import { checkAnthropicLimits, checkOpenAILimits } from "./strict-limits.js";
import type { NameRule } from "./tool-names.js";

/** The part of JSON Schema that a provider takes in one of its modes. */
export interface Dialect {
  /** Whether a keyword may be sent with this value. One that may not moves into the description. */
  takes(keyword: string, value: unknown): boolean;
  /** Set for a strict mode. With `requireAll` it has no optional properties. */
  readonly strict?: { readonly requireAll: boolean; checkLimits(tree: SchemaTree): void };
  /** Rewrites the shapes that the provider lacks. */
  prepare?(tree: SchemaTree): SchemaTree;
  /** Whether `const` is written as an `enum` of one value. */
  readonly constAsEnum?: boolean;
  /** Whether `$ref` must stand alone. */
  readonly bareRefs?: boolean;
  readonly propertyNames?: NameRule;
}

const STRUCTURE = [
  "type",
  "title",
  "properties",
  "required",
  "additionalProperties",
  "items",
  "anyOf",
  "$ref",
];
const FORMATS = ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"];
const OPENAI_BOUNDS = /^((min|max)(imum|Length|Items)|exclusiveM..imum|multipleOf)$/;
const GEMINI_KEYWORDS = ["format", "prefixItems", "minItems", "maxItems", "minimum", "maximum"];
const LOOKAROUND = /\(\?<?[=!]/;
/** Backreferences, word boundaries, and counts of a hundred or more. */
const COSTLY_PATTERN = /\\[1-9kbB]|\{(\d*,)?\d{3}/;
const ANTHROPIC_PROPERTY_NAMES: NameRule = { character: /[\w.-]/, maxLength: 64 };

const isStructure = (keyword: string): boolean => STRUCTURE.includes(keyword);
const isPrimitive = (value: unknown): boolean => !isObject(value) && !Array.isArray(value);
/** A listed object would lack the nulls that OpenAI's strict mode demands, and Anthropic's takes none. */
const listsPrimitives = (keyword: string, value: unknown): boolean =>
  keyword === "enum" ? (value as unknown[]).every(isPrimitive) : keyword === "const" && isPrimitive(value);
const splitAllTypes = (tree: SchemaTree): SchemaTree =>
  // A single type stays as it is written, even beside an enum that contradicts it.
  mapNodes(tree, (node) =>
    typeof node.type === "string" && !node.enum?.includes(null) ? node : splitTypes(node),
  );

/** Declares each property that `node` only requires, with the rule that it had as an additional one. */
function declareRequired(node: SchemaNode): SchemaNode {
  const rule = node.patternProperties ? {} : (node.additionalProperties ?? {});
  const missing = node.required?.filter((name) => !propertyOf(node, name)) ?? [];
  if (!rule || missing.length === 0) return node;
  return {
    ...node,
    properties: { ...node.properties, ...Object.fromEntries(missing.map((name) => [name, rule])) },
  };
}

/** OpenAI without strict mode, and the servers that copy its API. Ollama loses `const`. */
export const OPENAI: Dialect = { takes: () => true, constAsEnum: true };

/** Ollama, which drops every other keyword of a property before the model sees it. */
export const OLLAMA: Dialect = {
  takes: (keyword) => isStructure(keyword) || keyword === "enum",
  constAsEnum: true,
};

/** OpenAI's strict mode, for a fine-tuned model. */
export const OPENAI_FINE_TUNED: Dialect = {
  takes: (keyword, value) => isStructure(keyword) || listsPrimitives(keyword, value),
  strict: { requireAll: true, checkLimits: checkOpenAILimits },
  bareRefs: true,
};

/** OpenAI's strict mode. */
export const OPENAI_STRICT: Dialect = {
  ...OPENAI_FINE_TUNED,
  takes(keyword, value) {
    if (keyword === "format") return FORMATS.includes(value as string);
    if (keyword === "pattern") return !LOOKAROUND.test(value as string);
    return OPENAI_BOUNDS.test(keyword) || OPENAI_FINE_TUNED.takes(keyword, value);
  },
};

/** Anthropic without strict mode. */
export const ANTHROPIC: Dialect = { takes: () => true, propertyNames: ANTHROPIC_PROPERTY_NAMES };

/** Anthropic's strict mode. */
export const ANTHROPIC_STRICT: Dialect = {
  takes(keyword, value) {
    if (keyword === "format") return value === "uri" || FORMATS.includes(value as string);
    if (keyword === "pattern")
      return !LOOKAROUND.test(value as string) && !COSTLY_PATTERN.test(value as string);
    if (keyword === "minItems") return value === 0 || value === 1;
    return isStructure(keyword) || listsPrimitives(keyword, value) || keyword === "default";
  },
  strict: { requireAll: false, checkLimits: checkAnthropicLimits },
  propertyNames: ANTHROPIC_PROPERTY_NAMES,
};

/** Gemini's `parametersJsonSchema`. */
export const GEMINI: Dialect = {
  takes(keyword, value) {
    if (keyword !== "enum") return isStructure(keyword) || GEMINI_KEYWORDS.includes(keyword);
    return (value as unknown[]).every((each) => typeof each === "string" || typeof each === "number");
  },
  prepare: (tree) => loosenCycles(mapNodes(splitAllTypes(tree), declareRequired)),
  constAsEnum: true,
  bareRefs: true,
};

/** For a framework that does not say which provider is behind it. */
export const PORTABLE: Dialect = { ...OPENAI, prepare: splitAllTypes };

/** The same, with the property names that Anthropic takes. */
export const ANY_PROVIDER: Dialect = { ...PORTABLE, propertyNames: ANTHROPIC_PROPERTY_NAMES };
