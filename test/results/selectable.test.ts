import { beforeAll, describe, expect, jest, test } from "@jest/globals";
import { defineTool, prefixed, ToolBoxSet } from "toolcrib";
import { largeResults, selectable } from "toolcrib/results";
import { accepts, generated, IMPORTS } from "../schema-gen/types/generated-tools.js";

const SOURCE = `${IMPORTS}
class User { login = "ann"; email = "ann@example.com"; private hash = "SECRET"; }
interface Issue { id: number; title: string; author: User | null; labels: Record<string, { colour: string; uses: number }>; parent?: Issue }
const issue = (id: number): Issue => ({ id, title: "A long title", author: new User(), labels: { bug: { colour: "red", uses: 2 } } });
export const calls: unknown[] = [];
@toolbox export class Issues {
  /** List. */ @tool list(state: "open" | "closed", count = 2) {
    calls.push(state);
    return { total: count, items: Array.from({ length: count }, (_, id) => issue(id)) };
  }
  /** Find. */ @tool find(id: string): Issue | undefined { calls.push(id); return issue(1); }
  /** Own. */ @tool own(fields: string[]) { return { fields, more: 1 }; }
  /** Count. */ @tool count() { return 1; }
  /** Anything. */ @tool anything(): unknown { return JSON.parse("{}"); }
  /** Text. */ @tool({ toText: () => "text", keepJson: true }) text() { return issue(1); }
}`;

describe("selectable", () => {
  let source, tools, calls;
  beforeAll(async () => {
    const { exports } = await generated({ "main.ts": SOURCE });
    source = new ToolBoxSet([new exports.Issues()]);
    [tools, calls] = [selectable(source), exports.calls];
  });
  const definition = (box, name) => box.definitions().find((each) => each.name === name);
  const list = (fields, more = {}, options = {}) =>
    tools.call("list", { state: "open", fields, ...more }, options);

  test("gives only the fields that were asked for, which fit the listed output", async () => {
    const { json, text } = await list(["items.id", "items.author.login", "items.labels.bug.uses"], {
      count: 1,
    });
    expect(json).toEqual({ items: [{ id: 0, author: { login: "ann" }, labels: { bug: { uses: 2 } } }] });
    expect(text).toBe(JSON.stringify(json));
    expect(accepts(definition(tools, "list").output, json)).toBe(true);
  });

  test("gives all of a field that is named beside its parts, and all of the result without any", async () => {
    expect((await list(["items.author.login", "items.author"], { count: 1 })).json).toEqual({
      items: [{ author: { login: "ann", email: "ann@example.com" } }],
    });
    const whole = await source.call("list", { state: "open" });
    for (const none of [undefined, null, []]) expect((await list(none)).json).toEqual(whole.json);
  });

  test("names the fields in a short description, without hidden ones", () => {
    const { fields } = definition(tools, "list").parameters.properties;
    expect(fields.description).toMatch(/total, items\(id, title, author\(login, email\), labels, parent\(/);
    expect(JSON.stringify(fields).length).toBeLessThan(330);
  });

  test.each([
    ["items.titel", 'unknown field "items.titel"; did you mean "items.title"?'],
    [
      "items.author.hash",
      'unknown field "items.author.hash"; expected one of "items.author.login", "items.author.email"',
    ],
    ["total.value", 'unknown field "total.value"; "total" has no fields'],
    ["__proto__", 'unknown field "__proto__"; expected one of "total", "items"'],
  ])("refuses %s before the method runs", async (path, message) => {
    calls.length = 0;
    const result = await list(["total", path]);
    expect([result.error.kind, result.text, calls]).toEqual([
      "invalid-arguments",
      `Invalid arguments for list:\n- fields[1]: ${message}`,
      [],
    ]);
  });

  test("knows the fields of a result that has no output schema", async () => {
    expect(
      (await tools.call("find", '{"id": 9007199254740993, "fields": ["parent.parent.id", "id"]}')).text,
    ).toBe('{"id":1}');
    expect(calls.at(-1)).toBe("9007199254740993");
    expect((await tools.call("find", { id: "1", fields: ["author.hash"] })).ok).toBe(false);
  });

  test("repairs and checks the other arguments, and `fields`, as usual", async () => {
    const result = await tools.call("list", "{'state': 'open', 'count': '3', 'fields': 'total'}");
    expect([result.json, result.repairs.map(({ kind }) => kind)]).toEqual([
      { total: 3 },
      ["syntax", "lone-value", "scalar-type"],
    ]);
    expect((await list(["total"], { state: "stale" })).text).toContain("- state:");
    expect((await list({ total: true })).text).toContain("- fields:");
  });

  test.each(["own", "count", "anything", "text"])("leaves the tool %s alone", (name) => {
    expect(definition(tools, name)).toEqual(definition(source, name));
  });

  test("passes a tool its own `fields`", async () => {
    expect((await tools.call("own", { fields: ["x"] })).json).toEqual({ fields: ["x"], more: 1 });
  });

  test("selects before the result is cut or stored", async () => {
    const args = { state: "open", count: 50, fields: ["items.id"] };
    for (const box of [tools, largeResults(tools), selectable(largeResults(source))])
      expect((await box.call("list", args, { maxResultChars: 600 })).json.items).toHaveLength(50);
  });

  test("works under a prefix, and shows an approver the tool's own arguments", async () => {
    const approve = jest.fn(() => true);
    const result = await prefixed(tools, "x_").call(
      "x_list",
      { state: "open", fields: ["total"] },
      { needsApproval: true, approve },
    );
    expect([result.json, approve.mock.calls[0][0].args]).toEqual([{ total: 2 }, { state: "open", count: 2 }]);
  });

  test("loses nothing of a result that middleware has wrapped", async () => {
    const middleware = [
      async (_, next) => ((result) => ({ ...result, json: { data: result.json.total } }))(await next()),
    ];
    expect((await list(["total"], {}, { middleware })).json).toEqual({ data: 2 });
  });

  test("takes the fields of a hand-written tool from its output schema", async () => {
    const output = {
      type: "array",
      items: { $ref: "#/$defs/Row" },
      $defs: { Row: { properties: { "@odata.id": {}, b: {} } } },
    };
    const rows = defineTool({
      name: "rows",
      description: "",
      parameters: { type: "object" },
      output,
      execute: () => [{ "@odata.id": 1, b: 2, c: 3 }],
    });
    expect((await selectable(rows).call("rows", { fields: ["@odata.id"] })).json).toEqual([
      { "@odata.id": 1 },
    ]);
  });
});
