import { expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const here = fileURLToPath(new URL(".", import.meta.url));
const node = (...args) =>
  execFileSync(process.execPath, args, { cwd: join(here, "build/shop"), encoding: "utf8" });

function expectDemo(output) {
  expect(output.trimEnd().split("\n")).toEqual([
    "Without a key: 401",
    expect.stringMatching(/^customer orders_place failed: .*quantity: .*20/),
    expect.stringMatching(/^customer orders_place gave: .*"quantity":1/),
    expect.stringMatching(/^customer orders_refund failed: The call was denied: .*Forbidden/),
    "clerk orders_list gave: []",
    expect.stringMatching(/^clerk orders_refund failed: .*There is no order 2\./),
    expect.stringMatching(/^clerk orders_refund gave: .*"status":"refunded"/),
    expect.stringMatching(/^customer orders_list gave: .*"product":"Tea"/),
  ]);
  expect(output).not.toMatch(/costPrice|apiKey/);
}

test("the example shop runs through the Node hook", () => {
  expectDemo(node("--import", "toolcrib/register", "src/demo.ts"));
}, 300_000);

test("the example shop builds with the default Nest CLI", () => {
  node(join(here, "node_modules/toolcrib/dist/esm/cli/main.js"), "generate");
  node(join(here, "node_modules/@nestjs/cli/bin/nest.js"), "build");
  expectDemo(node("dist/demo.js"));
}, 300_000);
