import { beforeAll, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

function check(pages) {
  const root = mkdtempSync(join(tmpdir(), "toolcrib-docs-"));
  mkdirSync(join(root, "docs"));
  for (const [page, lines] of Object.entries(pages)) writeFileSync(join(root, page), `${lines.join("\n")}\n`);
  const run = spawnSync(process.execPath, ["--import", "tsx", "scripts/check-docs.ts", root], {
    encoding: "utf8",
  });
  rmSync(root, { recursive: true });
  return run;
}

const block = (...lines) => ["```ts", ...lines, "```"];
const toolboxWith = (...members) =>
  block(
    "// clock.ts",
    'import { tool, toolbox } from "toolcrib";',
    "@toolbox",
    "export class Clock {",
    ...members,
    "}",
  );
const table = (...names) => ["| Export |", "| - |", ...names.map((name) => `| \`${name}\` |`)];

let faulty;
let unlisted;
beforeAll(() => {
  faulty = check({
    "README.md": [
      "# Title",
      ...block('import { nothing } from "toolcrib";'),
      "[gone](docs/gone.md)",
      "[no heading](docs/a.md#gone)",
      "- In a list:",
      "",
      ...block("", 'const count: number = "one";').map((line) => `  ${line}`),
    ],
    "docs/a.md": [
      ...toolboxWith("/** Tell the time. */", "@tool now(): number {", 'return "noon"; }'),
      ...block("const first = 1;"),
      ...block("first;"),
      "## Not the reference",
      ...table("ToolBoxSet"),
      "## Reference",
      ...table("defineTool(tool)"),
    ],
    "docs/b.md": [...block('import { Clock } from "./clock.js";'), "[not shipped](../notes.txt)"],
    "notes.txt": [],
  });
  unlisted = (entry) => faulty.stderr.split("\n").find((line) => line.startsWith(`${entry} - `));
});

test("each fault is reported once, by page and line", () => {
  expect(faulty.status).toBe(1);
  expect(
    faulty.stderr
      .split("\n")
      .filter((line) => /^\S+\.md:/.test(line))
      .sort(),
  ).toEqual([
    expect.stringMatching(/^README.md:11 - .*'string' is not assignable/),
    expect.stringMatching(/^README.md:3 - .*no exported member 'nothing'/),
    expect.stringMatching(/^README.md:5 - .*there is no docs\/gone.md/),
    expect.stringMatching(/^README.md:6 - .*no such heading/),
    expect.stringMatching(/^docs\/a.md:15 - .*Cannot find name 'first'/),
    expect.stringMatching(/^docs\/a.md:8 - .*'string' is not assignable/),
    expect.stringMatching(/^docs\/b.md:2 - .*Cannot find module/),
    expect.stringMatching(/^docs\/b.md:4 - .*not in the installed package/),
  ]);
});

test("values and types of every entry point must be in a Reference table", () => {
  for (const name of ["`ToolBoxSet`", "`ToolContext`", "`tool`"])
    expect(unlisted("toolcrib")).toContain(name);
  expect(unlisted("toolcrib")).not.toContain("`defineTool`");
  expect(unlisted("toolcrib/testing")).toContain("`scriptedModel`");
});

test("the generator's errors are reported by page and line", () => {
  const { status, stderr } = check({
    "docs/a.md": ["# Title", ...toolboxWith("/** Wait. */", "@tool wait(onDone: () => void) {}")],
  });
  expect(status).toBe(1);
  expect(stderr).toMatch(/^docs\/a.md:8 - error: .*`onDone`/m);
});

test("good pages pass", () => {
  const names = faulty.stderr
    .split("\n")
    .flatMap((line) => (/^toolcrib/.test(line) ? line.match(/(?<=`)\w+(?=`)/g) : []));
  const { status, stderr } = check({
    "README.md": [
      "[a](docs/a.md#the-tool-part), [b](https://example.com/gone), `[c](gone.md)`, [d](#end)",
      "# End",
    ],
    "docs/a.md": [
      "## The `@tool` part",
      "[back](../README.md)",
      ...toolboxWith("/** Tell the time. */", "@tool now() { return 1; }"),
      ...block('import { Clock } from "./clock.tools.js";', "await Promise.resolve(Clock.tools);"),
      ...toolboxWith("/** Tell the day. */", "@tool day() { return 1; }"),
      ...block('import { Clock } from "./clock.js";', "new Clock().day();"),
      ...["````md", ...block("not code"), "````"],
      "## Reference",
      "### All",
      ...table("defineTool", ...names),
    ],
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});
