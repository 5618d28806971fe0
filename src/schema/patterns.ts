import { isObject, type JsonSchema } from "../json/json.js";

/** Escapes, character classes, and the syntax of Python, PCRE and Go that JavaScript writes differently. */
const FOREIGN_SYNTAX = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?P<|\(\?P=(\w+)\)|\(\?#[^)]*\)|\{,(\d+)\}/gs;
const ANCHORS = /* @__PURE__ */ new Map([
  ["\\A", "^"],
  ["\\Z", "$"],
  ["\\z", "$"],
]);

/**
 * Compiles a `pattern`, or gives `undefined` if JavaScript has no equivalent. Servers in other languages send
 * their own syntax, which is translated where that is exact.
 */
export function regExpOf(pattern: string): RegExp | undefined {
  const standard = compile(pattern, "u");
  if (standard) return standard;
  const [prefix = "", flags = ""] = /^\(\?([is]{1,2})\)/.exec(pattern) ?? [];
  const source = pattern.slice(prefix.length).replace(FOREIGN_SYNTAX, translate);
  // Real schemas hold escapes such as `\-`, which compile only without the `u` flag.
  return compile(source, `${flags}u`) ?? compile(source, flags);
}

/** Whether a pattern needs no translation. */
export function isJavaScriptPattern(pattern: string): boolean {
  if (compile(pattern, "u")) return true;
  return compile(pattern, "") !== undefined && pattern.replace(FOREIGN_SYNTAX, translate) === pattern;
}

/** One schema without the patterns that JavaScript cannot run. It accepts at least what it did before. */
export function withoutForeignPatterns(schema: JsonSchema): JsonSchema {
  const { pattern, patternProperties } = schema;
  const copy: Record<string, unknown> = { ...schema };
  if (typeof pattern === "string" && !regExpOf(pattern)) delete copy.pattern;
  if (isObject(patternProperties) && !Object.keys(patternProperties).every(regExpOf)) {
    copy.patternProperties = Object.fromEntries(
      Object.entries(patternProperties).filter(([key]) => regExpOf(key)),
    );
    copy.additionalProperties = true;
  }
  return copy;
}

function translate(token: string, groupName?: string, maxCount?: string): string {
  if (groupName !== undefined) return `\\k<${groupName}>`;
  if (maxCount !== undefined) return `{0,${maxCount}}`;
  if (token === "(?P<") return "(?<";
  return token.startsWith("(?#") ? "" : (ANCHORS.get(token) ?? token);
}

function compile(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
