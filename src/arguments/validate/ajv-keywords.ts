// This file uses private modules of ajv, whose version is pinned for that reason.
import type { Code, CodeKeywordDefinition, KeywordCxt } from "ajv";
import { _ } from "ajv/dist/compile/codegen/index.js";
import { propertyInData } from "ajv/dist/vocabularies/code.js";
import { MAX_HASHED_LENGTH } from "../../json/cached.js";
import { formats } from "../../schema/formats.js";
import { keywords } from "../../schema/keywords.js";

/** A keyword that calls one of `keywords`, which a generated file finds in `toolcrib/runtime`. */
function calling(
  keyword: string,
  name: keyof typeof keywords,
  type?: "string" | "number" | "array",
): CodeKeywordDefinition {
  return {
    keyword,
    ...(type && { type }),
    code(cxt: KeywordCxt): void {
      const { gen, data, schema } = cxt;
      const check = gen.scopeValue("func", { ref: keywords[name], code: _`runtime.keywords[${name}]` });
      // An object literal would take a `__proto__` key for its prototype.
      const operand: Code | number = Array.isArray(schema)
        ? gen.scopeValue("schema", { ref: schema, code: _`JSON.parse(${JSON.stringify(schema)})` })
        : (schema as number);
      cxt.pass(_`${check}(${data}, ${operand})`);
    },
  };
}

const format: CodeKeywordDefinition = {
  keyword: "format",
  code(cxt) {
    const name = cxt.schema as string;
    cxt.pass(
      _`${cxt.gen.scopeValue("formats", { ref: formats[name], code: _`runtime.formats[${name}]` })}(${cxt.data})`,
    );
  },
};

/** Validates without building error objects: feedback comes from `explain`, and the code is smaller. */
const quietly: CodeKeywordDefinition = {
  keyword: "quietly",
  code(cxt) {
    const valid = cxt.gen.name("valid");
    cxt.subschema({ keyword: "quietly", createErrors: false }, valid);
    cxt.ok(valid);
  },
};

/**
 * Validates each value once against a shared schema. Otherwise every member of a recursive union checks the same
 * subtree again, which takes exponential time.
 */
const remembered: CodeKeywordDefinition = {
  keyword: "remembered",
  trackErrors: true,
  code(cxt) {
    const { gen, data } = cxt;
    const verdicts = gen.const("verdicts", _`(this[${cxt.parentSchema.slot as number}] ??= new Map())`);
    const verdict = gen.let("verdict", _`${verdicts}.get(${data})`);
    gen.if(_`${verdict} === undefined`, () => {
      const valid = gen.name("valid");
      gen.block(() =>
        cxt.subschema({ keyword: "remembered", compositeRule: true, createErrors: false }, valid),
      );
      gen.assign(verdict, valid);
      gen.if(_`typeof ${data} != "string" || ${data}.length <= ${MAX_HASHED_LENGTH}`, () =>
        gen.code(_`${verdicts}.set(${data}, ${verdict})`),
      );
      cxt.reset();
    });
    cxt.pass(verdict);
  },
};

/**
 * ajv's `properties`, without its nesting of each check inside the one before. Outside a union a failure returns at
 * once, so the nesting does nothing but make generated files longer, and programs slower to start.
 */
export function flatProperties(original: CodeKeywordDefinition): CodeKeywordDefinition {
  return {
    keyword: "properties",
    type: "object",
    code(cxt) {
      const { gen, data, it } = cxt;
      if (it.compositeRule) return original.code(cxt);
      for (const [key, schema] of Object.entries(cxt.schema as object)) {
        if (schema === true || key === "__proto__") continue;
        gen.if(propertyInData(gen, data, key, it.opts.ownProperties), () => {
          cxt.subschema({ keyword: "properties", schemaProp: key, dataProp: key }, gen.name("valid"));
        });
      }
    },
  };
}

/** Our keywords. Those that ajv also has take the place of its own. */
export const OWN_KEYWORDS: readonly CodeKeywordDefinition[] = [
  calling("minLength", "minLength", "string"),
  calling("maxLength", "maxLength", "string"),
  calling("multipleOf", "multipleOf", "number"),
  calling("uniqueItems", "uniqueItems", "array"),
  calling("listed", "enum"),
  format,
  quietly,
  remembered,
];
