import { beforeAll, describe, expect, test } from "@jest/globals";
import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CHECKOUT, leanTsconfig } from "../schema-gen/scratch-project.js";
import { hookedProject, refund, refunds } from "./project.js";

const CACHE = "node_modules/.cache/toolcrib";
const manifest = (version: string, types: string) => JSON.stringify({ name: "dto", version, types });
const link = (project, target: string) => {
  rmSync(project.path("node_modules/dto"), { force: true });
  symlinkSync(project.path(target), project.path("node_modules/dto"), "junction");
};
const aliased = (target: string) => leanTsconfig({ paths: { dto: [target] } });

/** Each case starts with the property `amount`, and changes something that must give `cents`. */
const CHANGES = {
  "a type that is imported indirectly, with the same size and time": {
    files: { "refund.ts": 'export * from "./deep.js";', "deep.ts": refund("amount") },
    prepare: (project) => utimesSync(project.path("deep.ts"), 1, 1),
    change(project) {
      project.write("deep.ts", refund("cents "));
      utimesSync(project.path("deep.ts"), 1, 1);
    },
  },
  "the tsconfig that the project's extends": {
    files: {
      "refunds.ts": refunds("dto"),
      "other.ts": refund("cents"),
      "base.json": aliased("./refund.ts"),
      "tsconfig.json": '{ "extends": "./base.json" }',
    },
    change: (project) => project.write("base.json", aliased("./other.ts")),
  },
  "a new tsconfig nearer to the file": {
    files: {
      "tsconfig.json": aliased("./refund.ts"),
      "refunds.ts": 'export * from "./inner/refunds.js";',
      "inner/refunds.ts": refunds("dto"),
      "inner/other.ts": refund("cents"),
    },
    change: (project) => project.write("inner/tsconfig.json", aliased("./other.ts")),
  },
  "the version of an installed package": {
    files: {
      "refunds.ts": refunds("dto"),
      "node_modules/dto/package.json": manifest("1.0.0", "one.d.ts"),
      "node_modules/dto/one.d.ts": refund("amount"),
      "node_modules/dto/two.d.ts": refund("cents"),
    },
    change: (project) => project.write("node_modules/dto/package.json", manifest("2.0.0", "two.d.ts")),
  },
  "the target of a package's link, as pnpm changes it": {
    files: {
      "refunds.ts": refunds("dto"),
      "node_modules/.store/one/package.json": manifest("1.0.0", "index.d.ts"),
      "node_modules/.store/two/package.json": manifest("1.0.0", "index.d.ts"),
      "node_modules/.store/one/index.d.ts": refund("amount"),
      "node_modules/.store/two/index.d.ts": refund("cents"),
    },
    prepare: (project) => link(project, "node_modules/.store/one"),
    change: (project) => link(project, "node_modules/.store/two"),
  },
  "a type in another package of the workspace": {
    files: {
      "refunds.ts": refunds("dto"),
      "tsconfig.json": leanTsconfig({}, { include: ["*.ts"] }),
      "packages/dto/package.json": manifest("1.0.0", "index.ts"),
      "packages/dto/index.ts": refund("amount"),
    },
    prepare: (project) => link(project, "packages/dto"),
    change: (project) => project.write("packages/dto/index.ts", refund("cents")),
  },
  "a new file that an import now resolves to, outside the tsconfig's files": {
    files: {
      "tsconfig.json": leanTsconfig({ module: "preserve" }, { files: ["main.ts"] }),
      "refunds.ts": refunds("./dto"),
      "dto/index.ts": refund("amount"),
    },
    change: (project) => project.write("dto.ts", refund("cents")),
  },
  "a new file of global declarations that nothing imports": {
    files: {
      "refund.ts": "export type Refund = { [K in Names extends { cents: 1 } ? 'cents' : 'amount']: number };",
      "names.d.ts": "interface Names { amount: 1 }",
    },
    change: (project) => project.write("deep/er/more.d.ts", "interface Names { cents: 1 }"),
  },
  "an imported file that no type came from, and that starts to import an augmentation": {
    files: {
      "tsconfig.json": leanTsconfig({}, { files: ["main.ts"] }),
      "refund.ts": `import "./other.js";
        export interface Names { amount: 1 }
        export type Refund = { [K in Names extends { cents: 1 } ? "cents" : "amount"]: number };`,
      "other.ts": "export {};",
      "more.ts": 'export {}; declare module "./refund.js" { interface Names { cents: 1 } }',
    },
    change: (project) => project.write("other.ts", 'import "./more.js"; export {};'),
  },
  "the body of a function that a type is inferred from": {
    files: {
      "refund.ts": 'import { make } from "./make.js"; export type Refund = ReturnType<typeof make>;',
      "make.ts": "export function make() { return { amount: 1 }; }",
    },
    change: (project) => project.edit("make.ts", "amount", "cents"),
  },
  "an unrelated file that starts to augment the type": {
    files: {
      "refund.ts": `export interface Names { amount: 1 }
        export type Refund = { [K in Names extends { cents: 1 } ? "cents" : "amount"]: number };`,
      "other.ts": "export {};",
    },
    change: (project) =>
      project.write("other.ts", 'export {}; declare module "./refund.js" { interface Names { cents: 1 } }'),
  },
};

/** Builds each project with esbuild, waits for a file named `go`, and builds them again in the same process. */
const REBUILD = `import { existsSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { context } from "${join(CHECKOUT, "node_modules/esbuild/lib/main.js")}";
import toolcrib from "toolcrib/plugin";
const options = { entryPoints: ["main.ts"], bundle: true, format: "esm", external: ["toolcrib"], outfile: ".out/main.js" };
const roots = process.argv.slice(2);
const builders = await Promise.all(
  roots.map((absWorkingDir) => context({ ...options, absWorkingDir, plugins: [toolcrib.esbuild()] })),
);
for (const round of ["first", "second"]) {
  while (round === "second" && !existsSync("go")) await setTimeout(10);
  for (const [index, builder] of builders.entries()) {
    await builder.rebuild();
    await import(roots[index] + "/.out/main.js?" + round);
  }
  writeFileSync("built", "");
}
for (const builder of builders) await builder.dispose();`;

// The projects share each process, because most of a start goes into loading the compiler.
describe("a change gives a new schema, on the next start and in a running build", () => {
  const names = Object.keys(CHANGES);
  let built;
  let started;

  beforeAll(async () => {
    const projects = names.map((name) => hookedProject(CHANGES[name].files));
    const each = (step) => names.forEach((name, index) => CHANGES[name][step]?.(projects[index]));
    const all = hookedProject({
      "rebuild.mjs": REBUILD,
      "start.mjs": 'for (const root of process.argv.slice(2)) await import(root + "/main.ts");',
    });
    const run = (args, TOOLCRIB_CACHE_DIR) =>
      all.node([...args, ...projects.map(({ root }) => root)], { TOOLCRIB_CACHE_DIR });
    const start = (cache) => run(["--import", "toolcrib/register", "start.mjs"], cache);

    each("prepare");
    let hasEnded = false;
    const running = run(["rebuild.mjs"], ".cache").finally(() => (hasEnded = true));
    while (!hasEnded && !all.has("built")) await sleep(20);
    if (hasEnded) throw new Error((await running).stderr);
    cpSync(all.path(".cache"), all.path(".before"), { recursive: true });
    // The copy is one that a start trusts, so only the change can make it read types again.
    expect(await start(".before")).toMatchObject({ status: 0, readTypes: false });
    each("change");
    all.write("go", "");
    built = await running;
    started = await start(".before");
  }, 300_000);

  test.each(names.map((name, index) => [name, index]))("of %s", (_, index) => {
    expect([built.stderr, started.stderr]).toEqual(["", ""]);
    const builds = built.stdout.split("\n");
    expect([builds[index], builds[names.length + index]]).toEqual(["amount", "cents"]);
    expect(started.stdout.split("\n")[index]).toBe("cents");
  });
});

test("an edit of a file that no type comes from is compiled, without reading types again", async () => {
  const project = hookedProject({
    "refunds.ts": `import { log } from "./log.js";\n${refunds().replace("Refund) {", "Refund) { void log();")}log();`,
    "log.ts": 'export function log() { console.log("one"); }',
  });
  expect(await project.start()).toMatchObject({ stdout: "one\namount", readTypes: true });
  project.edit("log.ts", "one", "two");
  expect(await project.start()).toMatchObject({ stdout: "two\namount", readTypes: false });
  expect(await project.start()).toMatchObject({ stdout: "two\namount", compiled: false });

  // A type that starts to come from the file gets its new text, and follows it from then on.
  project.write(
    "refund.ts",
    'import type { Key } from "./log.js"; export type Refund = Record<Key, number>;',
  );
  for (const key of ["cents", "euros"]) {
    project.write("log.ts", `export function log() {} export type Key = "${key}";`);
    expect(await project.prints()).toBe(key);
  }
});

test.each(["module", "commonjs"])(
  "in a %s, import statements check the files once, and import() sees what the program has written",
  async (type) => {
    const numbers = [...Array(12).keys()];
    const project = hookedProject({
      ...Object.fromEntries(numbers.map((n) => [`box${n}.ts`, refunds()])),
      "package.json": JSON.stringify({ type }),
      "all.mts": numbers.map((n) => `import "./box${n}.js";`).join("\n"),
      "all.ts": numbers.map((n) => `import "./box${n}.js";`).join("\n"),
      "each.ts": 'import "./all.js"; import "./main.js"; import("./all.mjs");',
      "late.ts": `import { writeFileSync } from "node:fs";
        import "./box0.js";
        import type { Refunds } from "./refunds.js";
        writeFileSync("refund.ts", ${JSON.stringify(refund("cents"))});
        ${type === "module" ? "import" : "require"}("./main.js");`,
    });
    await project.start("each.ts");
    for (const entry of ["all.ts", "all.mts"]) {
      const { stderr, compiled } = await project.start(entry, { SHOW_CHECKS_OF: "refund.ts" });
      expect(compiled).toBe(false);
      expect(stderr).toMatch(/^(?:\[checked\])+$/);
      expect(stderr.split("[").length).toBeLessThan(numbers.length);
    }
    expect(await project.prints("late.ts")).toBe("cents");
  },
);

test("a damaged cache is rebuilt", async () => {
  const project = hookedProject();
  await project.start();
  const damages = [(text) => text.replaceAll("amount", "damage"), (text) => text.slice(0, text.length / 2)];
  for (const damage of damages) {
    for (const name of readdirSync(project.path(CACHE))) {
      project.write(`${CACHE}/${name}`, damage(project.read(`${CACHE}/${name}`)));
    }
    expect(await project.start()).toMatchObject({ status: 0, stdout: "amount", stderr: "", compiled: true });
  }
  expect(await project.start()).toMatchObject({ stdout: "amount", compiled: false });
});

test("processes that fill one cache at once all run, and leave it usable", async () => {
  const project = hookedProject();
  expect(await Promise.all([1, 2, 3].map(() => project.prints()))).toEqual(["amount", "amount", "amount"]);
  expect(await project.start()).toMatchObject({ stdout: "amount", compiled: false });
});

test("a cache that cannot be written only costs time", async () => {
  const project = hookedProject({ "node_modules/.cache": "a file" });
  expect(await project.start()).toMatchObject({ status: 0, stdout: "amount", stderr: "" });
});

test("another version of toolcrib does not use the cache", async () => {
  const project = hookedProject();
  const installed = project.path("node_modules/toolcrib");
  rmSync(installed);
  for (const part of ["dist", "package.json"])
    cpSync(join(CHECKOUT, part), join(installed, part), { recursive: true });
  symlinkSync(join(CHECKOUT, "node_modules"), join(installed, "node_modules"), "junction");
  await project.start();
  expect(await project.start()).toMatchObject({ stdout: "amount", compiled: false });
  const own = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  writeFileSync(join(installed, "package.json"), JSON.stringify({ ...own, version: "99.0.0" }));
  expect(await project.start()).toMatchObject({ stdout: "amount", compiled: true });
});

test("the command line shares the cache, also to tell which classes need constructor arguments", async () => {
  const project = hookedProject({
    "refunds.ts": refunds().replace("{\n", "{\n  constructor(api?: object) {}\n"),
  });
  const call = ["node_modules/toolcrib/dist/esm/cli/main.js", "call", "refunds.ts", "refund", '{"amount":1}'];
  expect(await project.node(call)).toMatchObject({ stdout: '{"amount":1}', compiled: true });
  expect(await project.node(call)).toMatchObject({ stdout: '{"amount":1}', compiled: false });
  expect(await project.start("refunds.ts")).toMatchObject({ status: 0, compiled: false });
});
