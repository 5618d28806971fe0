// class-validator still runs on every call, so a keyword that is enforced may accept more than its decorator, but never less.
import type { Json } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import { constantOf, optionsOf, valueOf, valuesOf } from "./decorator-arguments.js";
import type { Rule } from "./rules.js";

/** JSON Schema keywords, with `integer` as in the tag. A value is `undefined` if the argument is not a constant. */
type Keywords = Record<string, Json | undefined>;
type Translate = (args: readonly ts.Expression[], checker: ts.TypeChecker) => Keywords | undefined;

const always =
  (keywords: Keywords): Translate =>
  () =>
    keywords;
const bound =
  (name: string, read = countOf): Translate =>
  ([limit], checker) => ({ [name]: read(limit, checker) });
const withoutOptions =
  (keywords: Keywords): Translate =>
  ([options], checker) =>
    optionsOf(options, checker)?.size === 0 ? keywords : undefined;
const oneOf: Translate = ([list], checker) => ({ enum: valuesOf(list, checker) });

/** For each decorator: how many arguments come before its `ValidationOptions`, and its keywords. */
const TRANSLATIONS: Readonly<Record<string, [count: number, translate: Translate]>> = {
  IsString: [0, always({})],
  IsBoolean: [0, always({})],
  IsArray: [0, always({})],
  IsObject: [0, always({})],
  IsDate: [0, always({})],
  IsDefined: [0, always({})],
  IsNumber: [1, withoutOptions({})],
  IsInt: [0, always({ integer: true })],
  IsPositive: [0, always({ exclusiveMinimum: 0 })],
  IsNegative: [0, always({ exclusiveMaximum: 0 })],
  Min: [1, bound("minimum", numberOf)],
  Max: [1, bound("maximum", numberOf)],
  IsDivisibleBy: [1, ([by], checker) => ({ multipleOf: countOf(by, checker) || undefined })],
  IsLatitude: [0, always({ minimum: -90, maximum: 90 })],
  IsLongitude: [0, always({ minimum: -180, maximum: 180 })],
  IsNotEmpty: [0, always({ minLength: 1 })],
  MinLength: [1, bound("minLength")],
  MaxLength: [1, bound("maxLength")],
  Length: [
    2,
    ([min, max], checker) => ({
      minLength: countOf(min, checker),
      ...(max && max.getText() !== "undefined" && { maxLength: countOf(max, checker) }),
    }),
  ],
  Matches: [1, ([pattern], checker) => ({ pattern: patternOf(pattern, checker) })],
  IsEmail: [1, withoutOptions({ format: "email" })],
  IsUUID: [1, always({ format: "uuid" })],
  IsIP: [
    1,
    ([version], checker) =>
      [4, "4"].includes(valueOf(version, checker) as string) ? { format: "ipv4" } : undefined,
  ],
  IsIn: [1, oneOf],
  IsEnum: [1, oneOf],
  Equals: [1, ([value], checker) => ({ enum: [valueOf(value, checker)].flatMap((each) => each ?? []) })],
  ArrayNotEmpty: [0, always({ minItems: 1 })],
  ArrayMinSize: [1, bound("minItems")],
  ArrayMaxSize: [1, bound("maxItems")],
  ArrayUnique: [0, always({ uniqueItems: true })],
};

/** The keywords of one rule. `isExact` says that the rule is known, and that all its arguments are constants. */
export interface Translation {
  readonly keywords: Record<string, Json>;
  /** The names of its keywords, also of those whose value is not a constant. */
  readonly stated: readonly string[];
  /** They apply to the elements of a list. */
  readonly each: boolean;
  readonly isExact: boolean;
}

/**
 * Whether a keyword may refuse a string that its validator accepts. class-validator counts "❤️" as one character,
 * takes addresses that are not ASCII, and may run a pattern without the `u` flag.
 */
export function isApproximate(keyword: string, value: Json | undefined): boolean {
  return keyword === "maxLength" || keyword === "pattern" || (keyword === "format" && value === "email");
}

/** The keywords for a validator, if it has any and applies to every value. */
export function translate({ name, args, isCertain }: Rule, checker: ts.TypeChecker): Translation | undefined {
  const [count = 0, toKeywords] = (Object.hasOwn(TRANSLATIONS, name) && TRANSLATIONS[name]) || [];
  const options = optionsOf(args[count], checker);
  if (!isCertain || !options || options.has("groups") || options.has("validateIf")) return undefined;
  const each = options.has("each") ? valueOf(options.get("each"), checker) : false;
  const all = Object.entries(toKeywords?.(args, checker) ?? { unknown: undefined });
  const known = all.filter(
    (entry): entry is [string, Json] => entry[1] !== undefined && String(entry[1]) !== "",
  );
  if (typeof each !== "boolean" || args.some(ts.isSpreadElement)) return undefined;
  const stated = all.map(([keyword]) => keyword);
  return { keywords: Object.fromEntries(known), stated, each, isExact: known.length === all.length };
}

function countOf(argument: ts.Expression | undefined, checker: ts.TypeChecker): number | undefined {
  const value = numberOf(argument, checker) ?? -1;
  return Number.isInteger(value) && value >= 0 ? value : undefined;
}

function numberOf(argument: ts.Expression | undefined, checker: ts.TypeChecker): number | undefined {
  const value = valueOf(argument, checker);
  return typeof value === "number" ? value : undefined;
}

/** The source of a regular expression literal that means the same with JSON Schema's one flag, `u`. */
function patternOf(argument: ts.Expression | undefined, checker: ts.TypeChecker): string | undefined {
  const node = argument && constantOf(argument, checker);
  const [, source, flags] =
    (node && ts.isRegularExpressionLiteral(node) && /^\/(.*)\/(u?)$/.exec(node.text)) || [];
  if (source === undefined || (!flags && /\\[pP]|\\u\{|\\ud[89a-f]|[\u{10000}-\u{10ffff}]/iu.test(source)))
    return undefined;
  try {
    return new RegExp(source, "u").source;
  } catch {
    return undefined;
  }
}
