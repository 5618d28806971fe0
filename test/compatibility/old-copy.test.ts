// A library that was built against 0.1.0 brings its own copy of the package. This builds that copy from git history.
import { beforeAll, describe, expect, jest, test } from "@jest/globals";
import { build } from "esbuild";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import * as current from "toolcrib";
import { root } from "../run-example.js";

const RELEASE = "cc2a114";
const hasHistory = spawnSync("git", ["cat-file", "-e", RELEASE], { cwd: root }).status === 0;

(hasHistory ? describe : describe.skip)("beside a copy of 0.1.0", () => {
  const copies = { current, old: undefined };

  beforeAll(async () => {
    const cwd = join(root, "build", RELEASE);
    mkdirSync(cwd, { recursive: true });
    const input = execFileSync("git", ["archive", RELEASE, "index.ts", "decorators", "src"], {
      cwd: root,
      maxBuffer: 1e8,
    });
    execFileSync("tar", ["x"], { cwd, input });
    const outfile = join(cwd, "copy.mjs");
    await build({
      entryPoints: [join(cwd, "index.ts")],
      outfile,
      bundle: true,
      format: "esm",
      target: "es2022",
      logLevel: "error",
    });
    copies.old = await import(outfile);
  });

  const payIn = (copy, execute, policy?) =>
    new copy.ToolBoxSet(
      [
        copy.defineTool({
          name: "pay",
          description: "",
          parameters: { properties: { n: { type: "number" } } },
          needsApproval: true,
          execute,
        }),
      ],
      policy,
    );

  test.each([
    ["current", "old"],
    ["old", "current"],
  ])("a set of the %s copy runs the tools of the %s one under both policies", async (outer, inner) => {
    const seen = [];
    const policy = {
      middleware: [(call, next) => (seen.push(`middleware ${call.name}`), next())],
      approve: (call) => seen.push(`approve ${call.name} ${call.args.n}`) > 0,
    };
    const execute = jest.fn(() => Promise.reject(new copies[inner].LLMError("No funds.")));
    const set = new copies[outer].ToolBoxSet(
      [copies[outer].prefixed(payIn(copies[inner], execute, policy), "x_")],
      policy,
    );
    expect(await set.call("x_pay", '{"n": "5"}')).toMatchObject({ name: "x_pay", text: "No funds." });
    expect(seen).toEqual(["middleware x_pay", "middleware pay", "approve x_pay 5", "approve pay 5"]);
    expect(execute).toHaveBeenCalledTimes(1);
  });

  test("settings that 0.1.0 does not know still hold", async () => {
    const call = (execute, options) =>
      new current.ToolBoxSet([payIn(copies.old, execute)]).call("pay", {}, options);
    const execute = jest.fn(() => ({ id: 1, hash: "x" }));
    expect((await call(execute, { approve: () => "later" })).error.kind).toBe("pending");
    expect(execute).not.toHaveBeenCalled();
    const result = await call(execute, { approve: () => true, serialize: ({ id }) => ({ id }) });
    expect([result.text, result.json]).toEqual(['{"id":1}', { id: 1 }]);
    const middleware = [async (_, next) => ({ ...(await next()), value: 1 })];
    expect(await call(execute, { approve: () => true, middleware })).toMatchObject({ text: "1", json: 1 });
    const mapError = (error) => error.message;
    expect(
      (await call(() => Promise.reject(new Error("Sold out.")), { approve: () => true, mapError })).text,
    ).toBe("Sold out.");
  });
});
