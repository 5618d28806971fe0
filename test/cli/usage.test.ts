import { expect, test } from "@jest/globals";
import { manifest, project } from "./project.js";

const { run } = project({});

test("--version prints the package's version", async () => {
  expect(await run("--version")).toEqual({ status: 0, stdout: `${manifest.version}\n`, stderr: "" });
});

test("--help names every command, and without a command it is an error", async () => {
  const { status, stdout } = await run("--help");
  expect(status).toBe(0);
  expect(stdout).toMatch(/generate[^]*list[^]*call[^]*serve/);
  expect(await run()).toEqual({ status: 2, stdout: "", stderr: stdout });
});

test.each(["list", "call", "serve"])("%s has its own help", async (name) => {
  const help = await run(name, "--help");
  expect(help).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Usage: toolcrib ${name} <module>`),
  });
  expect(await run("help", name)).toEqual(help);
});

test.each([
  ["lsit", "Did you mean 'list'?"],
  ["constructor", "Unknown command 'constructor'"],
  ["--verison", "Did you mean '--version'?"],
  ["list", "<module> is missing"],
  ["list a.js b.js", "Unexpected argument 'b.js'"],
  ["list a.js --jsno", "Did you mean '--json'?"],
  ["call a.js", "<tool> is missing"],
  ["call a.js b --timeout soon", "--timeout takes"],
  ["call a.js b --data {", "--data takes JSON"],
  ["serve a.js --http", "--http"],
  ["serve a.js --http 70000", "from 0 to 65535"],
  ["serve a.js --http 0 --allow-host *", "not a host name"],
  ["serve a.js --host localhost", "need --http"],
])("`toolcrib %s` is wrong usage", async (line, message) => {
  const { status, stdout, stderr } = await run(...line.split(" "));
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain(message);
  expect(stderr).toContain("--help");
});
