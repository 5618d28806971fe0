import { describe, expect, test } from "@jest/globals";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { documented, onNode, project, swcrc, tsconfig } from "./project.js";
import { expectedReport } from "./scenario-report.js";
import { attempt, report, run, whileRunning } from "./shell.js";
import { ERROR_AT, SMALL, THROWN_AT, workspace } from "./workspace.js";

/** The documented configuration of a bundler, with one replacement in it. */
function configured(heading, from = "", to = "") {
  const { files, script } = documented(heading);
  return {
    script,
    files: Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace(from, to)])),
  };
}

const VITE = configured(
  "Vite and Vitest",
  "{ plugins",
  '{ build: { ssr: "src/main.ts", minify: true, sourcemap: true }, plugins',
);
const ESBUILD_WATCH =
  "const build = async (options) => (await (await import('esbuild')).context(options)).watch();";

const BUNDLERS = {
  Vite: { ...VITE, script: "vite build", main: "dist/main.js" },
  esbuild: {
    ...configured("esbuild"),
    main: "dist/main.js",
    watching: configured("esbuild", /import \{ build.*/, ESBUILD_WATCH),
  },
  Rollup: { ...configured("Rollup"), main: "dist/main.js" },
  // Their own caches on disk are on, so that a missing dependency would show.
  webpack: {
    ...configured("webpack", "  entry", '  cache: { type: "filesystem" },\n  entry'),
    main: "dist/main.cjs",
  },
  Rspack: {
    ...configured("Rspack", "  entry", '  cache: { type: "persistent" },\n  entry'),
    main: "dist/main.cjs",
  },
};

// The command lines of webpack and Rspack ask for a newer Node than 20.
const NODE = onNode(24);

describe.each(Object.keys(BUNDLERS))("%s", (name) => {
  const { files, script, main, watching } = BUNDLERS[name];

  test("builds bare toolboxes with standard decorators, and writes nothing beside them", async () => {
    const folder = project({ files: { ...files, "tsconfig.json": tsconfig("standard") } });
    const before = readdirSync(join(folder, "src"));
    expect(await report(folder, `${script}\nnode ${main}`, NODE)).toEqual(expectedReport("standard"));
    expect(readdirSync(join(folder, "src"))).toEqual(before);
  });

  test("follows a type in another package, maps stack traces, and reports an error with its position", async () => {
    const { folder, renameProperty, breakTool } = workspace({
      ...files,
      "tsconfig.json": tsconfig("experimental", SMALL),
    });
    await run(folder, script, NODE);
    const { stdout, stderr } = await attempt(folder, `node --enable-source-maps ${main} throw`);
    expect({ stdout, stderr }).toEqual({ stdout: "amount\n", stderr: expect.stringMatching(THROWN_AT) });

    renameProperty("cents");
    await run(folder, script, NODE);
    expect(await run(folder, `node ${main}`)).toBe("cents\n");

    breakTool();
    const failed = await attempt(folder, script, NODE);
    expect(failed.stdout + failed.stderr).toMatch(ERROR_AT);
    expect(failed.status).not.toBe(0);
  });

  test("rebuilds in watch mode when that type changes", async () => {
    const { folder, renameProperty } = workspace(watching?.files ?? files);
    const prints = (text) => async () => (await attempt(folder, `node ${main}`)).stdout === `${text}\n`;
    const watch = async ({ until }) => {
      await until(prints("amount"));
      // A watcher may start after its first output is written, so the edit is repeated.
      let polls = 0;
      await until(() => {
        if (polls++ % 20 === 0) renameProperty("cents");
        return prints("cents")();
      });
    };
    await whileRunning(folder, watching?.script ?? `${script.trim()} --watch`, watch, NODE);
  });
});

test("webpack with ts-loader still checks types, and with swc-loader takes experimentalDecorators", async () => {
  const { files, script } = configured("webpack", "swc-loader", "ts-loader");
  const strict = tsconfig("experimental", { skipLibCheck: true, noUnusedLocals: true, sourceMap: true });
  const checked = project({ files: { ...files, "tsconfig.json": strict } });
  const swc = project({
    files: { ...configured("webpack").files, "tsconfig.json": strict, ".swcrc": swcrc("experimental") },
  });
  for (const folder of [checked, swc]) {
    const built = await report(folder, `${script.trim()} --mode development\nnode dist/main.cjs`, NODE);
    expect(built).toEqual(expectedReport("experimental"));
  }
});

test("Vite's development server reloads a toolbox when its types change, and recovers from an error", async () => {
  const { folder, edit, renameProperty } = workspace({
    ...documented("Vite and Vitest").files,
    "src/note.ts": "export class Note { text = ''; }",
    "serve.js": `import { createServer } from "vite";
      const server = await createServer({ server: { middlewareMode: true, ws: false } });
      for (;;) {
        console.log(await server.ssrLoadModule("/src/refunds.ts").then(({ properties }) => "has " + properties(), String));
        await new Promise((resolve) => setTimeout(resolve, 500));
      }`,
  });
  // Vite keeps the code of a module whose imports change, so one type comes from a module that is really imported.
  edit("src/refunds.ts", "_refund: Refund", "_refund: Refund & Note");
  edit("src/refunds.ts", /$/, 'import { Note } from "./note.js";\nexport const note = new Note();\n');
  await whileRunning(folder, "node serve.js", async ({ until, output }) => {
    await until(() => output().includes("has amount,text\n"));
    edit("src/note.ts", "text", "body");
    await until(() => output().includes("has amount,body\n"));
    edit("src/note.ts", "''", "() => {}");
    await until(() => /\.ts:\d+:\d+ - error: .*function/.test(output()));
    edit("src/note.ts", "body = () => {}", "title = ''");
    renameProperty("cents");
    await until(() => output().includes("has cents,title\n"));
  });
});
