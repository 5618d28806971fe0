import { describe, expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { PRELUDE, project } from "./project.js";

const { run, start, launch, bin } = project({
  "tools.js": `${PRELUDE}
    setInterval(() => {}, 1000);
    const int = { type: "integer" };
    export default [
      tool("add", ({ a, b }) => (console.log("adding"), { sum: a + b }), { a: int, b: int }),
      tool("big", () => ({ text: "x".repeat(2e6) })),
      tool("loud", () => "a\\u001b[2Jb\\u009bc"),
      tool("crash", () => { throw new Error("hunter2\\u001b[2J"); }),
      tool("who", (_, { data }) => data.user),
      tool("photo", () => image("iVBORw0KGgo=", "image/png")),
      tool("wipe", ({ disk }) => "wiped " + disk, { disk: int }, { needsApproval: true }),
      tool("wait", (_, { signal, progress }) => new Promise(() => {
        signal.onabort = () => console.log("heard");
        progress(1, 2, "waiting");
      })),
    ];`,
  "own.js": `${PRELUDE}
    const policy = { needsApproval: true, approve: () => true, onError: () => console.log("reported") };
    export default new ToolBoxSet([tool("crash", () => Promise.reject(new Error()))], policy);`,
  "stuck.js": "export default new Promise(() => {});",
});
const call = (...args) => run("call", "tools.js", ...args);

test("only the result is on standard output, and the process ends despite the module's timer", async () => {
  expect(await call("add", '{"a":1,"b":2}')).toEqual({
    status: 0,
    stdout: '{"sum":3}\n',
    stderr: "adding\n",
  });
});

test.each([[[]], [["-"]]])("the arguments come from standard input after %j", async (rest) => {
  const { child, done } = start("call", "tools.js", "add", ...rest);
  child.stdin.end('{"a":1,\n"b":2}\n');
  expect((await done).stdout).toBe('{"sum":3}\n');
});

test("repairs are reported, and --no-repair refuses them", async () => {
  const args = '{"a":"1","b":2}';
  expect(await call("add", args)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(/repaired a: \S/),
  });
  expect(JSON.parse((await call("add", args, "--json")).stdout)).toMatchObject({
    ok: true,
    text: '{"sum":3}',
    json: { sum: 3 },
    repairs: [{ kind: "scalar-type", path: ["a"] }],
  });
  expect((await call("add", args, "--no-repair")).status).toBe(1);
});

test("a bad call gives the feedback and status 1", async () => {
  const plain = await call("add", '{"a":1}');
  expect(plain).toEqual({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("Invalid arguments for add"),
  });
  const { status, stdout } = await call("add", '{"a":1}', "--json");
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    text: plain.stderr.trimEnd(),
    error: { kind: "invalid-arguments", issues: [{ path: ["b"] }] },
  });
});

test("a wrong name gets suggestions without waiting for input", async () => {
  expect(await call("addd")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not found.*\badd\b/s),
  });
});

test("what a tool threw is shown to the developer, and in the result only on request", async () => {
  const { stdout, stderr } = await call("crash", "--json");
  expect(stdout).not.toContain("hunter2");
  expect(stderr).toContain("hunter2\\u001b[2J");
  expect((await call("crash", "--json", "--expose-errors")).stdout).toContain("hunter2");
});

test("a large result is written whole before the process ends", async () => {
  expect(JSON.parse((await call("big", "--json")).stdout).json.text).toHaveLength(2e6);
});

test("control codes never reach the terminal, and --json still holds them", async () => {
  expect((await call("loud")).stdout).toBe("a\\u001b[2Jb\\u009bc\n");
  const { stdout } = await call("loud", "--json");
  expect(stdout).toMatch(/^[ -~\n]+$/);
  expect(JSON.parse(stdout).text).toBe("a\u001b[2Jb\u009bc");
});

test("media are summed up, not dumped", async () => {
  const { stdout, stderr } = await call("photo");
  expect(stderr).toContain("image/png, 8 bytes");
  expect(stdout).not.toContain("iVBOR");
});

test("--data and --timeout reach the call", async () => {
  expect((await call("who", "--data", '{"user":"Ada"}')).stdout).toBe("Ada\n");
  expect(JSON.parse((await call("wait", "--timeout", "1", "--json")).stdout).error.kind).toBe("timeout");
});

test("progress is shown, and Ctrl-C aborts the tool", async () => {
  const { child, done, shows } = start("call", "tools.js", "wait");
  await shows(/progress: 1\/2 waiting/);
  child.kill("SIGINT");
  expect(await done).toMatchObject({ status: 130, stderr: expect.stringContaining("heard") });
});

test("the module's own approver and onError stay in force", async () => {
  expect((await run("call", "own.js", "crash")).stderr).toBe("reported\nTool execution failed\n");
});

test("a promise that can never settle is an error, not silence", async () => {
  expect(await run("call", "stuck.js", "a")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("never"),
  });
});

describe("a tool that needs approval", () => {
  test("needs --yes where there is no terminal", async () => {
    expect(await call("wipe", '{"disk":1}')).toEqual({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("--yes"),
    });
    expect((await call("wipe", '{"disk":1}', "--yes")).stdout).toBe("wiped 1\n");
  });

  // util-linux's `script` gives the command a terminal.
  const onTerminal = spawnSync("script", ["--version"]).status === 0 ? test : test.skip;
  onTerminal.each([
    ["y\n", 0],
    ["\n", 1],
    ["\u0004", 1],
  ])("is asked about on a terminal, where %j gives status %i", async (answer, expected) => {
    const line = `"${process.execPath}" "${bin}" call tools.js wipe '{"disk":"7"}'`;
    const { child, done, shows } = launch("script", ["-qec", line, "/dev/null"]);
    expect((await shows(/\[y\/N\]/)).stdout).toMatch(/wipe.*disk.*7/s);
    child.stdin.write(answer);
    const { status, stdout } = await done;
    expect([status, stdout.includes("wiped 7")]).toEqual([expected, expected === 0]);
  });
});
