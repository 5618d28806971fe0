import standalone from "ajv/dist/standalone/index.js";
import { cached } from "../src/json/cached.js";
import { compileInto, createAjv, prepare } from "../src/arguments/validate/compile.js";
import type { JsonSchema } from "../src/json/json.js";

// Node gives an ES module the whole `module.exports` of a CommonJS one, and bundlers give its `default`.
const standaloneCode = standalone.default ?? standalone;

/**
 * The validators of a generated file, as plain JavaScript that needs `runtime` in scope. `names[i]` is a hoisted
 * function that validates `schemas[i]`. The code depends on the schemas alone, so it is the same on every run.
 */
export function precompile(schemas: readonly JsonSchema[]): { names: string[]; code: string } {
  // Only the text is wanted, so ajv is given a stand-in to evaluate in place of each validator.
  const ajv = createAjv({ source: true, esm: true, lines: true, process: () => "return function () {};" });
  const keys: Record<string, string> = {};
  const nameByRules = new Map<string, string>();
  const extras: string[] = [];
  const roots = new Set<string>();

  const names = schemas.map((schema) => {
    const prepared = prepare(schema);
    return cached(nameByRules, JSON.stringify(prepared.schema), () => {
      const key = `root${nameByRules.size}`;
      const compiled = String(compileInto(ajv, prepared, (keys[key] = key)).source?.validateName);
      roots.add(compiled);
      const name = prepared.remembers ? key : compiled;
      if (prepared.remembers) extras.push(`function ${name}(data){return ${compiled}.call([], data);}`);
      if (prepared.formats.size > 0) extras.push(`${name}.formats = runtime.formats;`);
      return name;
    });
  });

  // ajv escapes line breaks in strings, so each line is one of its statements and never a user's text.
  const source = standaloneCode(ajv, keys);
  const read = new Set(source.match(/\bschema\d+\b(?! = )/g));
  // Only one validator that calls another reads its `errors`.
  const isDead = (line: string): boolean => {
    const [, constant, validator] = /^const (schema\d+) = |^(validate\d+)\.errors = /.exec(line) ?? [];
    return constant ? !read.has(constant) : roots.has(validator ?? "");
  };
  const code = source
    .replaceAll("\nreturn false;\nbreak;", "\nreturn false;")
    .split("\n")
    .filter((line) => line !== '"use strict";' && !line.startsWith("export const ") && !isDead(line))
    .map((line) => (line.startsWith("function ") ? `\n${line}` : line))
    .join("");
  return { names, code: [code.trim(), ...extras].join("\n") };
}
