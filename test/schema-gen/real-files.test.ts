import { describe, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { box, scratchProject } from "./scratch-project.js";

describe("encodings", () => {
  const TYPES = `/** A berry,\n * of two kinds.\n * @example "blåbær"\n */\nexport type Berry = "blåbær" | \`multe\n\`;\n`;
  const method =
    "/**\n * Plukk bær.\n *\n * - én\n * @param berry Slag,\n *   på norsk.\n */\n@tool pick(berry: Berry) {}";
  const SOURCE = `import type { Berry } from "./types.js";\n${box("Forest", method)}`;
  const forms = {
    plain: (text: string) => text,
    mark: (text: string) => `\uFEFF${text}`,
    crlf: (text: string) => text.replaceAll("\n", "\r\n"),
    utf16le: (text: string) => Buffer.from(`\uFEFF${forms.crlf(text)}`, "utf16le"),
    utf16be: (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16(),
  };

  test("a byte order mark, CRLF and UTF-16 give the same generated file", async () => {
    const files = Object.entries(forms).flatMap(([name, save]) => [
      [`${name}/forest.ts`, save(SOURCE)],
      [`${name}/types.ts`, save(TYPES)],
    ]);
    const project = scratchProject(Object.fromEntries(files));
    await project.generate();
    const plain = project.read("plain/forest.tools.ts");
    expect(plain).toContain('"blåbær"');
    for (const name of Object.keys(forms)) expect(project.read(`${name}/forest.tools.ts`)).toBe(plain);
  });

  test.each([
    [
      "a value in Latin-1",
      "types.ts",
      (text: string) => Buffer.from(text, "latin1"),
      /^types\.ts:3 .*Latin-1.*as UTF-8/,
    ],
    [
      "a name in Latin-1",
      "forest.ts",
      (text: string) => Buffer.from(text.replace("pick", "på"), "latin1"),
      /Latin-1/,
    ],
    [
      "UTF-16 without a mark",
      "forest.ts",
      (text: string) => Buffer.from(text, "utf16le"),
      /UTF-16 without a byte/,
    ],
  ])("%s, in a linked project, is an error that names the cause", async (_name, file, save, message) => {
    const project = scratchProject({ "forest.ts": SOURCE, "types.ts": TYPES });
    await project.generate();
    project.write(file, save(project.read(file)));
    expect(await project.errors()).toEqual([expect.stringMatching(message)]);
  });

  test("Latin-1 is a warning in a description, and no matter in another comment", async () => {
    const project = scratchProject({ "weather.ts": box() });
    await project.generate();
    const linked = project.read("weather.ts");
    project.write("weather.ts", Buffer.from(`${linked}// Blåbær`, "latin1"));
    expect((await project.generate()).warnings).toEqual([]);
    project.write("weather.ts", Buffer.from(linked.replace("Forecast.", "Været."), "latin1"));
    expect((await project.generate()).warnings).toEqual([expect.stringMatching(/^weather\.ts:6 .*Latin-1/)]);
  });
});

test("the temporary files of a killed run are removed, and those of a live one stay", async () => {
  const dead = `.weather.tools.ts.${spawnSync(process.execPath, ["-v"]).pid}.tmp`;
  const kept = [`.weather.ts.${process.ppid}.tmp`, ".notes.1.tmp"];
  const project = scratchProject({ "weather.ts": box() });
  await project.generate();
  for (const name of [dead, ...kept]) project.write(name, "");
  await project.generate({ check: true });
  expect(project.has(dead)).toBe(true);
  await project.generate();
  expect([dead, ...kept].map(project.has)).toEqual([false, true, true]);
});

describe("two branches that each add a tool", () => {
  const method = (name: string) =>
    `/** About ${name}. */ @tool ${name}(${name}Id: string, from: Place, to: Place) {}`;
  const source = (...names: string[]) =>
    `${box("Trips", names.map(method).join("\n\n"))}interface Place { /** @pattern ^[A-Z] */ city: string }`;

  /** The generated file as git merges it, and as it should be. */
  async function merge(ours: string[], theirs: string[], both: string[]) {
    const versions = { ours, base: ["book", "cancel"], theirs, both };
    const files = Object.entries(versions).map(([name, tools]) => [`${name}/trips.ts`, source(...tools)]);
    const project = scratchProject(Object.fromEntries(files));
    await project.generate();
    const paths = ["ours", "base", "theirs"].map((name) => project.path(`${name}/trips.tools.ts`));
    const { stdout } = spawnSync("git", ["merge-file", "-p", ...paths], { encoding: "utf8" });
    return { project, merged: stdout, expected: project.read("both/trips.tools.ts") };
  }

  test.each([
    ["first book cancel", "book cancel last", "first book cancel last"],
    ["book middle cancel", "book cancel last", "book middle cancel last"],
  ])("merge to the right file: %s + %s", async (...lists) => {
    const { merged, expected } = await merge(...lists.map((list) => list.split(" ")));
    expect(merged).toBe(expected);
  });

  test("conflict at the same place, which generate mends", async () => {
    const base = ["book", "cancel"];
    const { project, merged, expected } = await merge([...base, "a"], [...base, "b"], [...base, "a", "b"]);
    expect(merged).toContain("<<<<<<<");
    for (const text of [merged, `<<<<<<< ours\n${expected}=======\n${expected}>>>>>>> theirs\n`]) {
      project.write("both/trips.tools.ts", text);
      expect((await project.generate()).written).toEqual(["both/trips.tools.ts"]);
      expect(project.read("both/trips.tools.ts")).toBe(expected);
    }
  });
});
