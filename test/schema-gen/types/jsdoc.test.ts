import { beforeAll, describe, expect, test } from "@jest/globals";
import { projectOf } from "./generated-tools.js";

const OPTIONS = { allowJs: true };
const box = (declarations: string, methods: string) => ({
  "main.js": `import { toolbox, tool } from "toolcrib";
    /** @import { Injected, Int, ToolContext } from "toolcrib" */
    ${declarations}
    @toolbox export class Box {\n${methods}\n}`,
});

describe("JSDoc types in a JavaScript class", () => {
  let tools;
  beforeAll(async () => {
    const project = projectOf(
      box(
        `/**
          * An airport's code.
          * @typedef {string} Airport
          * @pattern ^[A-Z]{3}$
          */
         /**
          * @typedef {Object} Trip
          * @property {Airport} from
          * @property {Date} day - The day to leave.
          * @property {Int[]} [rows] Seat rows. @maxItems 2
          */
         /** @typedef {Injected<{ id: string }>} Me */
         /**
          * @template T
          * @typedef {{ items: T[] }} Page
          */`,
        `/**
          * Plain.
          * @param {string} city The city. @minLength 2
          * @param {Int} [days=3] How far.
          * @param {?import("toolcrib").Int} limit
          * @param {"c" | "f"=} unit
          * @param {...Int} ids
          * @returns {Promise<{ a: { b: { c: number } } }>} The forecast.
          */
         @tool async plain(city, days = 3, limit, unit, ...ids) {}
         /**
          * Typedef.
          * @param {Me} user
          * @param {Trip} trip
          * @param {AbortSignal} signal
          * @param {ToolContext} context
          */
         @tool typedef(user, trip, signal, context) {}
         /**
          * Dotted.
          * @param {Object} query
          * @param {string} query.text What to find.
          * @param {Page<Int>} query.page
          * @param {Int} [query.limit] At most. @maximum 5
          */
         @tool dotted({ text, limit = 2 }) {}
         /** Inline. */
         @tool inline(/** @type {Int} */ count, /** @type {Object<string, Airport>} */ byName) {}`,
      ),
      OPTIONS,
    );
    expect((await project.generate()).warnings).toEqual([]);
    tools = Object.fromEntries(project.schemas("main.tools.js").Box.tools.map((each) => [each.name, each]));
  });

  test("give parameters their types, comments and tags", () => {
    expect(tools.plain.description).toBe("Plain.\n\nReturns: The forecast.");
    expect(tools.plain.output.required).toEqual(["a"]);
    expect(tools.plain.parameters).toEqual({
      type: "object",
      properties: {
        city: { type: "string", description: "The city.", minLength: 2 },
        days: { type: "integer", description: "How far.", default: 3 },
        limit: { type: ["integer", "null"] },
        unit: { type: "string", enum: ["c", "f"] },
        ids: { type: "array", items: { type: "integer" } },
      },
      required: ["city", "limit"],
      additionalProperties: false,
    });
    expect(tools.inline.parameters.properties.count).toEqual({ type: "integer" });
    expect(tools.inline.parameters.properties.byName.additionalProperties.pattern).toBe("^[A-Z]{3}$");
  });

  test("follow @typedef and @property, and hide what the caller supplies", () => {
    expect(tools.typedef.bindings.map(({ from }) => from)).toEqual([
      "injected",
      "arguments",
      "signal",
      "context",
    ]);
    expect(tools.typedef.parameters).toMatchObject({
      properties: {
        from: { description: "An airport's code.", pattern: "^[A-Z]{3}$" },
        day: { description: "The day to leave." },
        rows: { description: "Seat rows.", items: { type: "integer" }, maxItems: 2 },
      },
      required: ["from", "day"],
    });
  });

  test("describe an object with dotted @param names", () => {
    expect(tools.dotted.parameters).toMatchObject({
      properties: {
        text: { type: "string", description: "What to find." },
        page: { properties: { items: { items: { type: "integer" } } } },
        limit: { type: "integer", description: "At most.", maximum: 5, default: 2 },
      },
      required: ["text", "page"],
    });
  });

  test("are required, and must resolve and be whole", async () => {
    const project = projectOf(
      box(
        `/**
          * @typedef {Object} Cut
          * @property {number} a @minimum 1
          * @property {number} b
          */`,
        `/** A tool. */ @tool untyped(a) {}
         /** A tool. @param {Missing} a */ @tool missing(a) {}
         /** A tool. @param {Cut} a */ @tool cut(a) {}
         /**
          * @param {Object} a
          * @param {number} a.x @minimum 1
          * @param {number} a.y
          */ @tool dotted(a) {}`,
      ),
      OPTIONS,
    );
    expect(await project.errors()).toEqual([
      expect.stringMatching(/`untyped` has no type/),
      expect.stringMatching(/`missing` has a type that failed to resolve/),
      expect.stringMatching(/`cut` lacks the property on line 6/),
      expect.stringMatching(/`dotted` lacks the property/),
    ]);
  });
});
