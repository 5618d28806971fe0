// The sizes of one scripted task over 300 public tools. They say nothing about how well a real model would do it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Agent, ToolBoxSet } from "toolcrib";
import { codeMode } from "toolcrib/code";
import { selectable } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { scriptedModel } from "toolcrib/testing";

const DATA = process.env.TOOLCRIB_DATA ?? join(import.meta.dirname, "../../../shared/data");
const TASK = "Close the issues of acme/shop that have the word [obsolete] in their title.";
const REPO = { owner: "acme", repo: "shop" };
const OBSOLETE = [17, 42, 88];

const ISSUES = Array.from({ length: 100 }, (_, number) => ({
  number,
  title: `${OBSOLETE.includes(number) ? "[obsolete] " : ""}Checkout fails in case ${number}`,
  state: "open",
  body: "Add an item to the cart, go to the checkout and pay. The page shows an error. ".repeat(4),
}));

const TYPES = { number: "integer", title: "string", state: "string", body: "string" };
const properties = Object.fromEntries(Object.entries(TYPES).map(([name, type]) => [name, { type }]));
const ISSUES_SCHEMA = { type: "array", items: { type: "object", properties } };

const call = (name, args) => ({ name, args });
const list = call("list_issues", { ...REPO, perPage: 100 });
const closes = OBSOLETE.map((n) => call("update_issue_state", { ...REPO, issue_number: n, state: "closed" }));
const searches = ["list issues", "update issue state"].map((query) => call("search_tools", { query }));
const code = call("run_code", {
  code: `const repo = { owner: "acme", repo: "shop" };
const issues = await tools.list_issues({ ...repo, perPage: 100 });
const numbers = issues.filter((issue) => issue.title.includes("[obsolete]")).map((issue) => issue.number);
await Promise.all(numbers.map((n) => tools.update_issue_state({ ...repo, issue_number: n, state: "closed" })));
return numbers;`,
});
const passedOn = (inner) => call("call_tool", inner);

/** How the tools are wrapped, and the calls of each turn. */
const WAYS = {
  direct: [(tools) => tools, [[list], closes]],
  "with fields": [selectable, [[call(list.name, { ...list.args, fields: ["number", "title"] })], closes]],
  searched: [searchable, [searches, [passedOn(list)], closes.map(passedOn)]],
  "in code": [codeMode, [[code]]],
  "searched, in code": [(tools) => codeMode(searchable(tools)), [searches, [code]]],
};

/** The public tools. Some servers use the same name, so a later one gets a number. */
function readTools(closed) {
  const lines = readFileSync(join(DATA, "mcp-tools.jsonl"), "utf8").trim().split("\n");
  const rows = lines.map((line) => JSON.parse(line));
  // The public tool has a `fields` of its own, which `selectable` would leave alone.
  delete rows.find(({ name }) => name === "list_issues").inputSchema.properties.fields;
  const methods = {
    list_issues: () => ISSUES,
    update_issue_state: (args) => void closed.push(args.issue_number),
  };
  return rows.map(({ name, description, inputSchema }, at) => ({
    name: rows.findIndex((row) => row.name === name) === at ? name : `${name}_${at}`,
    description: description ?? "",
    parameters: inputSchema,
    ...(name === "list_issues" && { output: ISSUES_SCHEMA }),
    execute: methods[name] ?? (() => undefined),
  }));
}

/** An estimate, the same as that of `toolcrib list`: a token for every four bytes. */
const tokens = (value) =>
  Math.ceil(Buffer.byteLength(typeof value === "string" ? value : JSON.stringify(value)) / 4);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

async function sizesOf(wrap, turns) {
  const closed = [];
  const model = scriptedModel([...turns.map((calls) => ({ calls })), { text: "Closed three issues." }]);
  await new Agent({ model, tools: wrap(new ToolBoxSet(readTools(closed))) }).run(TASK);
  const { tools, messages } = model.requests.at(-1);
  const results = messages.flatMap((message) => message.results ?? []);
  if (closed.join() !== OBSOLETE.join()) throw new Error(`The task was not done: ${results.at(-1).text}`);
  const hits = results.filter(({ name }) => name === "search_tools").map(({ text }) => text);
  if (hits.length > 0 && ![list, ...closes].every(({ name }) => hits.join().includes(name)))
    throw new Error("The script calls a tool that its searches did not find.");
  const definitions = tokens(
    tools.map(({ name, description, parameters }) => ({ name, description, parameters })),
  );
  return {
    requests: model.requests.length,
    "tools in each request": definitions,
    "tool results": sum(results.map(({ text }) => tokens(text))),
    "input of all requests": sum(model.requests.map((request) => definitions + tokens(request.messages))),
  };
}

export async function manyTools() {
  console.log("\nOne scripted task over 300 tools, in estimated tokens");
  if (!existsSync(DATA))
    return console.log("  Skipped: set TOOLCRIB_DATA to the folder with mcp-tools.jsonl.");
  const table = {};
  for (const [way, [wrap, turns]] of Object.entries(WAYS)) table[way] = await sizesOf(wrap, turns);
  console.table(table);
}
