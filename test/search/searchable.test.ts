import { describe, expect, jest, test } from "@jest/globals";
import { defineTool, filtered, ToolBoxSet, toToolBox } from "toolcrib";
import { searchable } from "toolcrib/search";
import { deferred, names, simple } from "../call/tools.js";

const described = (name, description, properties = {}) =>
  defineTool({ name, description, parameters: { type: "object", properties }, execute: (args) => args });

const TOOLS = [
  described("refundOrder", "Gives a customer's money back."),
  described("list_orders", "Lists the purchases of a customer."),
  described("getHTTPStatus", "Probes a server."),
  described("repo_stars", "Counts stars on GitHub."),
  described("convert", "Changes a value.", { to: { type: "array", items: { enum: ["celsius"] } } }),
  described("set_configuration", "Règle le café."),
  described("tianqi", "查询指定城市的天气预报"),
  described("huoche", "查询12306火车票余票信息"),
  described("yoyaku", "レストランを予約します"),
  described("who", ""),
];
const found = async (box, query, limit?) => (await box.search(query, limit)).map(({ name }) => name);

describe("searching", () => {
  test.each([
    ["I would like the order refunded, please", "refundOrder"],
    ["http status", "getHTTPStatus"],
    ["github", "repo_stars"],
    ["in Celsius", "convert"],
    ["configuring", "set_configuration"],
    ["CAFE", "set_configuration"],
    ["明天北京天气怎么样", "tianqi"],
    ["帮我买火车票", "huoche"],
    ["１２３０６", "huoche"],
    ["予約したい", "yoyaku"],
    [" who ", "who"],
  ])("%s finds %s first", async (query, name) => {
    expect((await found(searchable(TOOLS), query))[0]).toBe(name);
  });

  test("a hit is the full definition, and `limit` bounds their number", async () => {
    const box = searchable(TOOLS, { limit: 1 });
    const { text } = await box.call("search_tools", { query: "customer orders" });
    expect(JSON.parse(text)).toEqual([TOOLS[1].definition]);
    expect(await found(box, "customer", 5)).toHaveLength(2);
  });

  test.each(["", "the", "zebra", "constructor __proto__", "a".repeat(1e6)])(
    "query %# finds nothing",
    async (query) => {
      expect((await searchable(TOOLS).call("search_tools", { query })).text).toMatch(/^No tool matches/);
    },
  );

  test("follows tools that are added, filtered out and described anew", async () => {
    let [isHidden, description] = [false, "Feeds a zebra."];
    const changing = { definitions: () => [{ name: "feed", description, parameters: {} }], call() {} };
    const set = new ToolBoxSet(changing);
    const box = searchable(filtered(set, ({ name }) => !(isHidden && name === "zebra_count")));
    expect(await found(box, "zebra")).toEqual(["feed"]);
    set.add(simple("zebra_count"));
    description = "Feeds a lion.";
    expect([await found(box, "zebra"), await found(box, "lion")]).toEqual([["zebra_count"], ["feed"]]);
    isHidden = true;
    expect(await found(box, "zebra_count")).toEqual([]);
    expect((await box.call("call_tool", { name: "zebra_coun" })).text).not.toContain("zebra_count");
  });

  test("a ranker cannot show a tool that the source lacks, or has lost meanwhile", async () => {
    let hidden = "";
    const ranked = deferred();
    const rank = jest.fn(() => ranked.promise);
    const box = searchable(
      filtered(TOOLS, ({ name }) => name !== hidden),
      { rank },
    );
    const hits = found(box, "anything", 2);
    hidden = "convert";
    ranked.resolve(["convert", "gone", TOOLS[0].definition, "refundOrder", "who", "tianqi"]);
    expect(await hits).toEqual(["refundOrder", "who"]);
    expect(rank.mock.calls).toMatchObject([["anything", { length: TOOLS.length }, { limit: 2 }]]);
  });
});

describe("what is offered", () => {
  test("does not depend on the source's tools, and only a change of `always` is announced", () => {
    const set = new ToolBoxSet(TOOLS);
    const box = searchable(set, { always: ["help"] });
    const [before, listener] = [box.definitions(), jest.fn()];
    box.onChange(listener);
    expect(before).toEqual(searchable([]).definitions());
    set.add(simple("more"));
    expect(box.definitions()).toBe(before);
    expect(listener).not.toHaveBeenCalled();
    set.add(simple("help"));
    expect([names(box), listener.mock.calls.length]).toEqual([["help", "search_tools", "call_tool"], 1]);
  });

  test("only a tool in `always` can be called directly", async () => {
    const box = searchable(TOOLS, { always: ["who"] });
    expect([(await box.call("who")).ok, (await box.call("convert")).error.kind]).toEqual([true, "not-found"]);
  });

  test.each([
    [{ always: "who" }, /must be an array/],
    [{ always: ["nobody"] }, /no such tool/],
    [{ always: ["call_tool"] }, /Rename/],
    [{ limit: 0 }, /`limit`/],
    [{ rank: 1 }, /`rank`/],
  ])("%j is refused", (options, message) => expect(() => searchable(TOOLS[0], options)).toThrow(message));
});

describe("call_tool", () => {
  const tool = described("find", "Finds.", { id: { type: "string" }, n: { type: "integer", maximum: 9 } });

  test.each([
    ["find", '{"n":"3"}'],
    ["find", '{"n":10}'],
    ["find", '{"id":12345678901234567891}'],
    ["find", '{"n":12345678901234567891}'],
    ["find", '{"arguments":{"n":1}}'],
    ["find", '"{\\"n\\":1}"'],
    ["find", "[1]"],
    ["find", "null"],
    ["fnid", "{}"],
  ])("answers %s(%s) as a direct call does", async (name, args) => {
    const direct = await toToolBox(tool).call(name, args);
    const passed = await searchable(tool).call("call_tool", `{"name":"${name}","args":${args}}`);
    expect([passed.name, passed.text, passed.error?.kind]).toEqual([name, direct.text, direct.error?.kind]);
  });

  test.each([
    '{"name":"find","n":1}',
    '{"name":"find","args":{"n":1,"n":2}}',
    '{"name":"find","args":{"n":1',
    "{}",
  ])("refuses %s, and `instrument` sees that", async (input) => {
    const instrument = jest.fn();
    const { text } = await searchable(tool).call("call_tool", input, { instrument });
    expect([text, instrument.mock.calls.length]).toEqual([
      expect.stringMatching(/^Invalid arguments for call_tool/),
      1,
    ]);
  });
});
