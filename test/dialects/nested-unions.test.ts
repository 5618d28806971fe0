// Work that doubled with each level would not end at this depth.
import { expect, test } from "@jest/globals";
import { object } from "../providers/fakes/apis.js";
import { sent } from "./sent-schemas.js";

const DEPTH = 40;
const string = { type: "string" };
const open = (properties, required = []) => ({ type: "object", properties, required });

/** Each level refers twice to the one below it. */
function levels(level) {
  const $defs = { d0: open({ z: string }) };
  for (let n = 1; n <= DEPTH; n++) $defs[`d${n}`] = level({ $ref: `#/$defs/d${n - 1}` });
  return { $defs, top: { $ref: `#/$defs/d${DEPTH}` } };
}

test.each(["openai-strict", "anthropic-strict"])(
  "%s gives up on unions that multiply an object",
  (target) => {
    let schema: object = string;
    for (let n = 0; n < 20; n++) {
      schema = { ...open({ x: schema }), anyOf: [open({ a: string }, ["a"]), open({ b: string }, ["b"])] };
    }
    expect(sent(target, object({ x: schema }))).toMatchObject({
      strict: false,
      warnings: [{ message: expect.stringContaining("too large") }],
    });
  },
);

test("unions that share their members convert, below the root and at it", () => {
  const { $defs, top } = levels((below) => ({ oneOf: [below, { anyOf: [below, string] }] }));
  expect(sent("openai", { ...object({ x: top }), $defs }).schema.required).toEqual(["x"]);
  expect(sent("openai", { ...top, $defs }).schema.properties).toEqual({ z: string });
});
