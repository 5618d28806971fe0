import { describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { documented, dropExtensions, project, swcrc, tsconfig } from "./project.js";
import { DIALECTS, expectedReport, readReport, userTest } from "./scenario-report.js";
import { report, run } from "./shell.js";

describe.each(DIALECTS)("with %s decorators", (dialect) => {
  const app = (files, type) => project({ type, files: { "tsconfig.json": tsconfig(dialect), ...files } });

  test.each(["tsx", "Bun without the hook"])("%s runs the source", async (heading) => {
    expect(await report(app(), documented(heading).script)).toEqual(expectedReport(dialect));
  });

  test("esbuild bundles and minifies", async () => {
    const folder = app();
    expect(await report(folder, documented("esbuild without the plugin").script)).toEqual(
      expectedReport(dialect),
    );
    expect(readFileSync(join(folder, "dist/main.js"), "utf8")).not.toMatch(/transfer\(to\b/);
  });

  test("esbuild keeps reflect-metadata when its own conditions are replaced", async () => {
    const folder = app();
    const bundle =
      "esbuild src/main.ts --bundle --platform=node --format=esm --target=node20 --conditions=own";
    await run(folder, `toolcrib generate\n${bundle} --outfile=main.js`);
    expect(await report(folder, "node main.js")).toEqual(expectedReport(dialect));
  });

  test("swc compiles", async () => {
    const folder = app({ ".swcrc": swcrc(dialect) });
    expect(await report(folder, documented("swc").script)).toEqual(expectedReport(dialect));
  });

  test("Vitest runs a test, and Vite builds for a browser", async () => {
    const { files, script } = documented("Vite without the plugin");
    const folder = dropExtensions(
      app({
        ...(dialect === "standard" && files),
        "tsconfig.json": tsconfig(dialect, { module: "preserve" }),
        "index.html": '<script type="module" src="/src/main.ts"></script>',
        "src/bank.test.ts": userTest('import { test } from "vitest";'),
      }),
    );
    await run(folder, script);
    expect(readReport(folder)).toEqual(expectedReport(dialect));

    // Node stands in for the browser, so Vite's helper that preloads chunks through `document` is left out.
    const build = "{ modulePreload: false, rollupOptions: { output: { codeSplitting: false } } }";
    await run(folder, `node -e 'import("vite").then((vite) => vite.build({ build: ${build} }))'`);
    expect(await report(folder, "node dist/assets/index-*.js")).toEqual(expectedReport(dialect));
  });

  test.each(["ts-jest", "@swc/jest"])(
    "jest runs a test in a CommonJS project, through %s",
    async (transformer) => {
      const { files, script } = documented("jest with another transformer");
      const own = {
        "jest.config.js": files["jest.config.js"].replace("ts-jest", transformer),
        "tsconfig.json": tsconfig(dialect, { isolatedModules: true, types: ["node", "jest"] }),
        ".swcrc": swcrc(dialect),
        "src/bank.test.ts": userTest(""),
      };
      const folder = dropExtensions(app(own, "commonjs"));
      await run(folder, script);
      expect(readReport(folder)).toEqual(expectedReport(dialect));
    },
  );

  test("workerd runs a bundle, without Node's modules and without eval", async () => {
    const folder = project({ fixtures: ["app", "worker"], files: { "tsconfig.json": tsconfig(dialect) } });
    await run(folder, documented("Cloudflare Workers").script);
    expect(await report(folder, "workerd test config.capnp")).toEqual(expectedReport(dialect));
  });
});
