// A DTO for a query string has transforms that expect text, although its types say `boolean` or `string[]`. Given
// the declared type, `value === "true"` would turn `true` into `false`. The common forms are recognised by their code.
import { ts } from "../../compiler.js";
import { resolveDecorator } from "../decorators.js";
import { definedMembers } from "../type-facts.js";
import { callsIn, type Rule } from "./rules.js";

/** What a `@Transform` expects of a value of the declared type. */
export type TransformInput =
  /** It gives a number back unchanged, so the validators see what was sent. */
  | { kind: "unchanged" }
  /** It parses the value's JSON text. */
  | { kind: "json-text" }
  /** It splits a string, and fails on a list. */
  | { kind: "delimited"; separator: string }
  /** It compares a boolean with text such as "1", and so would turn `true` into `false`. */
  | { kind: "other-text" }
  | { kind: "other" };

const NUMBER_ONLY =
  /^\(\{value\}(?::[^)]*)?\)=>(?:\+value|(?:Number|(?:Number\.)?parse(?:Int|Float))\(value(?:asstring)?(?:,10)?\))$/;
const CHECKS_TYPE = /\btypeof\b|isArray\(|isString\(|\binstanceof\b|\bString\(|\.toString\(|\.split\?\./;

/** Classifies the `@Transform` of a property of the type `type`. */
export function transformInput({ args: [fn] }: Rule, type: ts.Type, checker: ts.TypeChecker): TransformInput {
  const members = definedMembers(type).filter(({ flags }) => !(flags & ts.TypeFlags.Null));
  const isAll = (flag: ts.TypeFlags) => members.every(({ flags }) => flags & flag);
  const code = fn ? codeOf(fn, checker) : "";
  if (isAll(ts.TypeFlags.NumberLike) && NUMBER_ONLY.test(code.replace(/\s/g, "")))
    return { kind: "unchanged" };
  if (isAll(ts.TypeFlags.BooleanLike) && /["'`](?:true|false)["'`]/.test(code)) return { kind: "json-text" };
  const comparesText =
    /["'`](?:1|y|yes|on)["'`]/i.test(code) && !/(?:== ?|[[,] ?|case )true\b|\btypeof\b/.test(code);
  if (isAll(ts.TypeFlags.BooleanLike) && comparesText) return { kind: "other-text" };
  if (CHECKS_TYPE.test(code) || !isAll(ts.TypeFlags.Object)) return { kind: "other" };
  if (/JSON\.parse\(value\b/.test(code)) return { kind: "json-text" };
  const separator = /\bvalue(?: as string\))?\s*\??\.split\((["'`])(.+?)\1\)/.exec(code)?.[2];
  return separator === undefined ? { kind: "other" } : { kind: "delimited", separator };
}

/** The text of a function, and of the user's functions that it is or calls. */
function codeOf(fn: ts.Expression, checker: ts.TypeChecker): string {
  const helpers = (ts.isFunctionLike(fn) ? callsIn(fn) : [fn])
    .flatMap((each) => resolveDecorator(each, checker).declaration ?? [])
    .filter((declaration) => !declaration.getSourceFile().isDeclarationFile);
  return [fn, ...helpers].map((node) => node.getText()).join("\n");
}
