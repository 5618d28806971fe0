import { describe, expect, test } from "@jest/globals";
import { IMPORTS, projectOf, testRefusals, toolboxOf } from "./generated-tools.js";

describe("a tag that would have no effect", () => {
  const WARNED = {
    "/** @Deprecated */ a: string": /Write `@deprecated`/,
    "/** @default REGION */ a?: string": /has no JSON value/,
    "/** @default this.region */ a?: string": /has no JSON value/,
  };
  const QUIET = [
    "a: number, /** @minimum 1 */ b: number",
    "a: { b: number; /** @minimum 1 */ c: number }",
    "/** Ask @patrick: he knows. @see x */ a: number",
    "/** @interface */ a: 1, /** @private */ b: 1, /** @internal */ c: 1, /** @readonly */ d: 1",
    "/** @default EUR */ a?: string",
    "/** Write to help@format.example. */ a: number",
  ];
  const signatures = [...Object.keys(WARNED), ...QUIET];
  const tools = toolboxOf(
    "declare const REGION: string; /** How fast. */ enum Mode { Fast = 'fast', Slow = 'slow' }",
    () => [
      ...signatures.map((each, i) => `/** A tool. */ @tool t${i}(${each}) { return [a]; }`),
      "/** A tool. */ @tool glued(/** In euros.@maximum 100 */ a: number) {}",
      "/** A tool. */ @tool run(mode = Mode.Slow) {}",
    ],
  );
  const warningsOf = (signature: string) =>
    tools.warnings().filter((each) => each.startsWith(`main.ts:${7 + signatures.indexOf(signature)} `));

  test.each(Object.keys(WARNED))("is a warning: %s", (signature) => {
    expect(warningsOf(signature)).toEqual([expect.stringMatching(WARNED[signature])]);
  });

  test.each(QUIET)("is not seen in: %s", (signature) => {
    expect(warningsOf(signature)).toEqual([]);
  });

  test("the name of a variable is never filled in as text", async () => {
    const got = async (signature: string) =>
      (await tools.call(`t${signatures.indexOf(signature)}`, {})).value;
    expect(await got("/** @default REGION */ a?: string")).toEqual([undefined]);
    expect(await got("/** @default EUR */ a?: string")).toEqual(["EUR"]);
  });

  test("a constraint holds without a space before it", () => {
    const { a } = tools.definition("glued").parameters.properties;
    expect(a).toEqual({ type: "number", description: "In euros.", maximum: 100 });
  });

  test("an enum that is inferred from a default keeps its comment and its order", () => {
    expect(tools.definition("run").parameters.properties.mode).toEqual({
      type: "string",
      description: "How fast.",
      enum: ["fast", "slow"],
      default: "slow",
    });
  });
});

describe("a limit that would not hold as it is written stops the build", () => {
  testRefusals("", {
    "(/** @max 100 */ a: number)": /`@max` is not a tag .* Write `@maximum`/s,
    "(/** @maxLenght 9 */ a: string)": /Write `@maxLength`/,
    "(/** A name. @minlenght 9 */ a: string)": /Write `@minLength`/,
    "(/** @minimum: 7 */ a: number)": /Write `@minimum`, with a space/,
    "(/** A count. @maximum(7) */ a: number)": /Write `@maximum`, with a space/,
    "(a: { /** @Internal */ b?: 1 })": /Write `@internal`/,
    "(a: number /** @minimum 1 */, b: number)": /`@minimum` is in a comment that documents nothing/,
    "(/** @readOnly */ a: number)": /`@readOnly` only applies to a property/,
    "(/* @minimum 1 */ a: number)": /documents nothing/,
    "(/** @minimum 1 */ /** A count. */ a: number)": /documents nothing/,
    "(a: { b: number; /** @minimum 1 */ })": /documents nothing/,
    "(a: { /* @internal */ b?: 1 })": /`@internal` is in a comment that documents nothing/,
    "(/** @default null */ a?: string)": /null breaks its own schema/,
    "(/** @default 5 */ a?: string)": /5 breaks its own schema/,
    "(/** @maxLength 8 */ a: Uint8Array)": /cannot apply to .*`Uint8Array`/,
    "(/** @minLength 8 */ a: Date)": /cannot apply to a `Date`/,
  });
});

test("a limit in a line comment or in a `@param` that names nothing stops the build", async () => {
  const main = `${IMPORTS}
    @toolbox export class Box {
      /** A tool. */ @tool line(
        // @maximum 9
        a: number,
        // b: number, @maximum 9
        c: number) {}
      /** A tool. @param amont The sum. @maximum 9 */ @tool stray(amount: number) {}
      /** A tool. @param query.limt @maximum 9 */ @tool below(query: { limit: number }) {}
      /** A tool. @param query.tenant @internal */ @tool hidden(query: { tenant?: string }) {}
    }`;
  expect(await projectOf({ "main.ts": main }).errors()).toEqual([
    expect.stringMatching(/^main.ts:5 .*documents nothing/),
    expect.stringMatching(/`@param amont` names no parameter/),
    expect.stringMatching(/names no property `limt`/),
    expect.stringMatching(/`@internal` cannot reach a property/),
  ]);
});
