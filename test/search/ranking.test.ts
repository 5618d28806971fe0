import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, jest, test } from "@jest/globals";
import { filtered, ToolBoxSet } from "toolcrib";
import { toOpenAITools } from "toolcrib/openai";
import { searchable } from "toolcrib/search";
import { simple } from "../call/tools.js";
import { node, root } from "../run-example.js";

const tool = (name, description, more = {}) => simple(name, undefined, { description, ...more });
const found = async (box, query, limit = 1) => (await box.search(query, limit)).map(({ name }) => name);
const TOOLS = [
  tool("refund", "Pays money back."),
  tool("track", "Locates a parcel."),
  tool("track_zx9", "Locates a parcel."),
  tool("forecast", "Tells the weather."),
];

/** One dimension for each topic. */
const TOPICS = [/money|reimburse/, /parcel|package/, /weather|rain/];
const byTopic = () => jest.fn((texts) => texts.map((text) => TOPICS.map((topic) => 5 * +topic.test(text))));
const toolTexts = (embed) => embed.mock.calls.flatMap(([texts, { kind }]) => (kind === "tool" ? texts : []));

test("a tool gains if the query has all the words of its name", async () => {
  const tools = [tool("close_issue_thread", ""), tool("close_issue", "Ends work on one ticket.")];
  expect(await found(searchable(tools), "close the issue")).toEqual(["close_issue"]);
});

describe("embed", () => {
  test("finds synonyms, and keywords decide between tools of one meaning", async () => {
    const box = searchable(TOOLS, { embed: byTopic() });
    expect(await found(searchable(TOOLS), "reimburse me")).toEqual([]);
    expect(await found(box, "reimburse me")).toEqual(["refund"]);
    expect(await found(box, "my zx9 package", 2)).toEqual(["track_zx9", "track"]);
    expect(await found(box, " ")).toEqual([]);
  });

  test("embeds a text once, even for searches at the same time, and then only what changed", async () => {
    const [embed, set] = [byTopic(), new ToolBoxSet(TOOLS)];
    let hidden = "";
    const box = searchable(
      filtered(set, ({ name }) => name !== hidden),
      { embed },
    );
    await Promise.all([box.search("rain"), box.search("package")]);
    const first = toolTexts(embed);
    expect([first.length, new Set(first).size]).toEqual([8, 8]);

    embed.mockClear();
    set.add(tool("radar", "Shows rain."));
    hidden = "forecast";
    expect(await found(box, "weather")).toEqual(["radar"]);
    expect(toolTexts(embed)).toEqual(["radar: Shows rain.", "radar: Shows rain. n"]);
  });

  test("a failure fails the search, and the next one keeps the batches that succeeded", async () => {
    const tools = Array.from({ length: 100 }, (_, at) => tool(`tool${at}`, "Tells the weather."));
    const [embed, sizes] = [byTopic(), []];
    const box = searchable(tools, {
      embed(texts, options) {
        if (options.kind === "tool" && sizes.push(texts.length) === 2) throw new Error("Rate limit");
        return embed(texts, options);
      },
    });
    await expect(box.search("rain")).rejects.toThrow("Rate limit");
    expect(await box.search("rain")).toHaveLength(5);
    expect(sizes).toEqual([96, 96, 96, 8]);
  });

  test.each([
    [() => [[1]], /array of 8 vectors/],
    [(texts) => texts.map(() => ({ embedding: [1] })), /flat array of finite numbers/],
    [(texts) => texts.map(() => [NaN]), /flat array of finite numbers/],
    [(texts) => texts.map(() => Array(texts.length).fill(1)), /vectors of 1 and 8 numbers/],
  ])("wrong vectors %# are refused", (embed, message) =>
    expect(searchable(TOOLS, { embed }).search("rain")).rejects.toThrow(message),
  );

  test("is refused beside `rank`", () => {
    expect(() => searchable(TOOLS, { embed: byTopic(), rank: () => [] })).toThrow(/leave out `embed`/);
  });
});

describe("example requests", () => {
  const claim = tool("claim", "Opens a case.", {
    exampleRequests: ["My package is broken"],
    meta: { key: "broken" },
  });

  test("are searched by keywords and by meaning, and no model reads them", async () => {
    const tools = [TOOLS[0], claim];
    expect(await found(searchable(tools, { embed: byTopic() }), "parcel")).toEqual(["claim"]);
    const { text } = await searchable(tools).call("search_tools", { query: "broken" });
    expect(text).toContain("Opens a case.");
    expect(text + JSON.stringify(toOpenAITools(tools))).not.toContain("broken");
  });

  test("come from @exampleRequest, unless the option replaces them", async () => {
    const folder = mkdtempSync(join(root, "build", "example-requests-"));
    const source = `import { tool, toolbox, toToolBox } from "toolcrib";
      @toolbox class Desk {
        /**
         * Opens a case.
         * @exampleRequest It arrived broken.
         * @param id The order.
         * @exampleRequest A part is missing.
         */
        @tool claim(id: string) {}
        /** Closes it.
         * @exampleRequest Unused */
        @tool({ exampleRequests: ["Never mind."] }) close() {}
      }
      console.log(JSON.stringify(toToolBox(new Desk()).definitions()));`;
    writeFileSync(join(folder, "main.ts"), source);
    writeFileSync(
      join(folder, "tsconfig.json"),
      '{ "compilerOptions": { "module": "nodenext", "lib": ["es2022"], "types": [] } }',
    );
    const { output } = await node(["--import", "toolcrib/register", join(folder, "main.ts")]);
    rmSync(folder, { recursive: true });
    expect(JSON.parse(output)).toMatchObject([
      { description: "Opens a case.", exampleRequests: ["It arrived broken.", "A part is missing."] },
      { description: "Closes it.", exampleRequests: ["Never mind."] },
    ]);
  }, 120_000);
});
