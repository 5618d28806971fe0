import { beforeAll, describe, expect, test } from "@jest/globals";
import { toToolBox } from "toolcrib";
import { generated, IMPORTS, toolboxOf } from "./generated-tools.js";

describe("a description", () => {
  let definitions;
  beforeAll(async () => {
    const { exports } = await generated({
      "main.ts": `${IMPORTS}
        interface Named { /** The name. @maxLength 5 */ name: string; /** The code. @maxLength 3 */ code: string }
        class Tag implements Named { name!: string; /** @inheritdoc */ code!: string; /** Old. @remarks Unused. */ old?: 1 }
        type Finder = (id: string) => void;
        interface Api {
          /** Ship an order. @param id The order. @returns The label. */ ship(id: string): string;
          /** Cancel an order. */ cancel(id: string): void;
          /** Refund an order. */ refund: (id: string) => void;
        }
        interface Other { /** Count orders. @param limit At most. */ total(limit: number): void }
        abstract class Base implements Api {
          abstract ship(id: string): string;
          cancel(id: string) {}
          refund(id: string) {}
        }
        @toolbox export class Box extends Base {
          @tool ship(id: string) { return id; }
          /** {@inheritDoc} It cannot be undone. */ @tool cancel(id: string) {}
          /** @remarks Takes a day. */ @tool refund(id: string) {}
          /** {@inheritDoc Other.total} */ @tool count(limit: number) {}
          /**
           * List tags.
           * @param tag One tag.
           * @remarks Slow for {@link Tag}s.
           * @returns {string[]} - Their names.
           */
          @tool list(tag: Tag) {}
        }`,
    });
    definitions = Object.fromEntries(
      toToolBox(new exports.Box())
        .definitions()
        .map((each) => [each.name, each]),
    );
  });

  test("keeps @remarks and @returns", () => {
    expect(definitions.list.description).toBe("List tags.\n\nSlow for Tags.\n\nReturns: Their names.");
    expect(definitions.list.parameters.properties.old.description).toBe("Old.\n\nUnused.");
  });

  test("comes from an interface, through a base class", () => {
    expect(definitions.ship.description).toBe("Ship an order.\n\nReturns: The label.");
    expect(definitions.ship.parameters.properties.id.description).toBe("The order.");
    expect(definitions.refund.description).toBe("Refund an order.\n\nTakes a day.");
  });

  test("follows @inheritDoc, with or without a target", () => {
    expect(definitions.cancel.description).toBe("Cancel an order.\n\nIt cannot be undone.");
    expect(definitions.count.description).toBe("Count orders.");
    expect(definitions.count.parameters.properties.limit.description).toBe("At most.");
  });

  test("of a property is inherited, and its tags too with @inheritdoc", () => {
    expect(definitions.list.parameters.properties).toMatchObject({
      name: { description: "The name." },
      code: { description: "The code.", maxLength: 3 },
    });
  });
});

describe("...args: Parameters<F>", () => {
  const tools = toolboxOf(
    `/** Book seats. @param flight The flight. @param seats How many. @maximum 9 */
     function book(flight: string, seats: Int = 1, ...notes: string[]) {}
     type Find = (context: ToolContext, query: { text: string }) => void;`,
    () => [
      "/** @param flight Its number. */ @tool book(...args: Parameters<typeof book>) { return args; }",
      "/** Again. */ @tool rebook(old: string, ...args: Parameters<typeof book>) { return [old, args]; }",
      "/** Find. */ @tool find(...args: Parameters<Find>) { return args[1]; }",
    ],
  );

  test("gives the parameters of F, with their names, comments, tags and defaults", async () => {
    expect(tools.definition("book")).toMatchObject({
      description: "Book seats.",
      parameters: {
        properties: {
          flight: { type: "string", description: "Its number." },
          seats: { type: "integer", description: "How many.", maximum: 9, default: 1 },
          notes: { type: "array" },
        },
        required: ["flight"],
      },
    });
    expect((await tools.call("book", { flight: "A1", notes: ["x", "y"] })).value).toEqual([
      "A1",
      1,
      "x",
      "y",
    ]);
    expect((await tools.call("rebook", { old: "A0", flight: "A1" })).value).toEqual(["A0", ["A1", 1]]);
    expect((await tools.call("find", { text: "a" })).value).toEqual({ text: "a" });
    expect(tools.warnings()).toEqual([]);
  });
});
