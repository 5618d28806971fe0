import { isObject } from "../json/json.js";

/** A call with valid arguments. They are in JSON form, repaired, and have their defaults filled in. */
export interface MadeCall {
  readonly name: string;
  readonly args: Record<string, unknown>;
}

/** A call that the model should make. */
export interface ExpectedCall {
  readonly name: string;
  /**
   * The arguments to check, at any depth; others may have any value. A `RegExp`, a function or a matcher such as
   * `expect.any(Number)` can stand for one value, or for all the arguments.
   */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a function name the type of its arguments
  readonly args?: Readonly<Record<string, unknown>> | ((args: any) => boolean) | undefined;
}

interface Comparison {
  readonly problems: string[];
  readonly expectedCalls: number;
  readonly rightCalls: number;
  readonly wrongCalls: number;
}

/** Pairs each expected call with a call of its own, and says what is left over on each side. */
export function compareCalls(
  expected: readonly ExpectedCall[],
  made: readonly MadeCall[],
  ordered: boolean,
): Comparison {
  const fits = expected.map(({ name, args = {} }) =>
    made.map((call) => call.name === name && matches(args, call.args)),
  );
  const partners = pairUp(fits, made.length);
  const missing = expected.filter((_, index) => !partners.includes(index));
  const wrong = made.filter((_, index) => partners[index] === undefined);
  const problems = [
    ...missing.map((call) => `Missing: ${callText(call)}`),
    ...wrong.map((call) => `Not expected: ${callText(call)}`),
  ];
  if (ordered && problems.length === 0 && !fits.every((row, index) => row[index]))
    problems.push(`In the wrong order: ${made.map(callText).join(", ")}`);
  const rightCalls = made.length - wrong.length;
  return { problems, expectedCalls: expected.length, rightCalls, wrongCalls: wrong.length };
}

/** For each made call, the index of its expected one. A loose expectation gives way to one that has no other choice. */
function pairUp(fits: readonly boolean[][], madeCount: number): (number | undefined)[] {
  const partners = new Array<number | undefined>(madeCount).fill(undefined);
  const place = (expected: number, tried: Set<number>): boolean =>
    (fits[expected] ?? []).some((isFit, made) => {
      if (!isFit || tried.has(made)) return false;
      tried.add(made);
      const rival = partners[made];
      if (rival !== undefined && !place(rival, tried)) return false;
      partners[made] = expected;
      return true;
    });
  for (const expected of fits.keys()) place(expected, new Set());
  return partners;
}

function matches(expected: unknown, value: unknown): boolean {
  if (typeof expected === "function") return askFunction(expected as (value: unknown) => unknown, value);
  if (isRegExp(expected)) return typeof value === "string" && value.search(expected) >= 0;
  if (Array.isArray(expected)) {
    const isAsLong = Array.isArray(value) && value.length === expected.length;
    return isAsLong && expected.every((item, index) => matches(item, value[index]));
  }
  if (!isObject(expected)) return expected === value;
  if (isMatcher(expected)) return expected.asymmetricMatch(value);
  if (tagOf(expected) === "Date") return typeof value === "string" && Date.parse(value) === Number(expected);
  // It has no members to compare, so anything would match.
  if (tagOf(expected) !== "Object")
    throw new TypeError(
      `evaluate: expected arguments cannot hold a ${tagOf(expected)}. Write its JSON form.`,
    );
  return isObject(value) && Object.entries(expected).every(([key, member]) => matches(member, value[key]));
}

function askFunction(test: (value: unknown) => unknown, value: unknown): boolean {
  const answer = test(value);
  // A promise would count as a yes.
  if (isObject(answer)) throw new TypeError("evaluate: a function in `args` must return true or false.");
  return Boolean(answer);
}

/** Unlike `instanceof`, this holds across the realms of a test runner. */
function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

function isRegExp(value: unknown): value is RegExp {
  return tagOf(value) === "RegExp";
}

/** One of jest's or Vitest's asymmetric matchers. */
function isMatcher(
  value: unknown,
): value is { asymmetricMatch(value: unknown): boolean; toString(): string } {
  return isObject(value) && typeof value.asymmetricMatch === "function";
}

function callText({ name, args }: ExpectedCall): string {
  const shown = (_key: string, value: unknown): unknown => {
    if (typeof value === "function") return "<function>";
    return isRegExp(value) || isMatcher(value) || typeof value === "bigint" ? `<${value.toString()}>` : value;
  };
  return `${name}(${JSON.stringify(args, shown) ?? ""})`;
}
