// What must hold for every schema and input. jest tries a few cases of each, and `npm run fuzz` very many.
import assert from "node:assert/strict";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { defineTool } from "toolcrib";
import { damaged, dice, edited, edits, schemaWithValues, wildSchema, wildValue } from "./arbitraries.js";

/** A plain ajv, with none of our rewriting, is the referee. */
function referee(schema) {
  const ajv = new Ajv2020({
    strict: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    multipleOfPrecision: 9,
  });
  // Its tracking of evaluated properties throws on `patternProperties` beside a union.
  ajv.opts.unevaluated = false;
  // Its `contains` passes an empty array that follows a good one.
  const mended = (_, node) => (node?.contains === undefined ? node : { ...node, minItems: 1 });
  return ajv.compile(JSON.parse(JSON.stringify(schema, mended)));
}

/** Calls a tool, checks what holds for any call, and gives the result. Its `value` is what reached the tool. */
function caller(parameters) {
  const tool = defineTool({ name: "t", description: "", parameters, execute: (args) => args });
  return async (args, options) => {
    const result = await tool.call(args, { onError: () => {}, ...options });
    // The caller checks that the referee too refuses every value for such a schema.
    if (result.ok || /no value can satisfy/.test(result.error.cause?.message)) return result;
    assert.equal(result.error.kind, "invalid-arguments", result.error.cause?.stack);
    assert.ok(result.text.length <= 2000 && result.error.issues.length > 0);
    // This sentence stands in when ajv and the code that explains its verdicts disagree.
    assert.doesNotMatch(result.text, /does not fit the schema/);
    return result;
  };
}

const same = (left, right) => assert.equal(JSON.stringify(left), JSON.stringify(right));

export const properties = {
  "valid input is unchanged": fc.asyncProperty(schemaWithValues, async ({ schema, valid }) => {
    const call = caller(schema);
    for (const value of valid) {
      const texts = [JSON.stringify(value), JSON.stringify(value, null, 1)];
      // A parsed value cannot show whether a long integer in it was rounded, and is refused.
      for (const form of /(?<![.\d])\d{16}/.test(texts[0]) ? texts : [value, ...texts]) {
        const result = await call(form);
        same([result.value, result.repairs], [value, []]);
      }
    }
  }),

  "loose syntax changes no value": fc.asyncProperty(schemaWithValues, async ({ schema, valid }) => {
    const call = caller(schema);
    for (const value of valid) {
      const text = JSON.stringify(value, null, 1);
      const commas = text.replace(/\n( *[\]}])/g, ",\n$1");
      for (const form of [
        commas,
        `\`\`\`json\n${text}\n\`\`\``,
        `${text}${commas}<|end|>`,
        JSON.stringify(commas),
      ]) {
        same((await call(form)).value, value);
      }
    }
  }),

  "whatever reaches a tool satisfies its schema": fc.asyncProperty(
    schemaWithValues,
    dice,
    edits,
    async ({ schema, valid }, rolls, changes) => {
      const [call, fits] = [caller(schema), referee(schema)];
      for (const value of valid) {
        const slipped = damaged(value, rolls);
        const before = JSON.stringify(slipped);
        for (const form of [
          slipped,
          before,
          edited(JSON.stringify(value), changes),
          edited(before, changes),
        ]) {
          const result = await call(form);
          if (result.ok) assert.ok(fits(result.value), JSON.stringify(form));
        }
        assert.equal(JSON.stringify(slipped), before);
      }
    },
  ),

  "verdicts are ajv's, on any keywords": fc.asyncProperty(
    wildSchema,
    fc.array(wildValue, { minLength: 12 }),
    async (keywords, values) => {
      const schema = { ...keywords, type: "object" };
      const [call, fits] = [caller(schema), referee(schema)];
      for (const value of values) {
        const unrepaired = await call(value, { repair: false });
        // A wrapper around declared properties, or a misspelt one, is refused even where the schema allows it.
        if (
          /around it/.test(unrepaired.text) ||
          (fits(value) && /unknown property; did you mean/.test(unrepaired.text))
        )
          continue;
        assert.equal(unrepaired.ok, fits(value), JSON.stringify(value));
        const result = await call(value);
        if (result.ok) assert.ok(fits(result.value) && result.repairs.length > 0 !== fits(value));
      }
    },
  ),

  "no proper prefix of an object's text runs a tool": fc.asyncProperty(
    schemaWithValues,
    async ({ schema, valid: [value] }) => {
      const text = JSON.stringify(value);
      for (const call of [caller(schema), caller({ type: "object" })]) {
        for (let end = 1; end < text.length; end++) {
          const prefix = text.slice(0, end);
          assert.match((await call(prefix)).text, /cut off/, prefix);
          assert.equal((await call(JSON.stringify(prefix))).ok, false, prefix);
        }
      }
    },
  ),

  "no input makes call reject": fc.asyncProperty(
    schemaWithValues,
    fc.array(
      fc.anything({
        withBigInt: true,
        withDate: true,
        withMap: true,
        withSet: true,
        withTypedArray: true,
        withSparseArray: true,
        withNullPrototype: true,
        withObjectString: true,
        withBoxedValues: true,
      }),
    ),
    async ({ schema }, inputs) => {
      const call = caller(schema);
      for (const input of inputs) await call(input);
    },
  ),
};
