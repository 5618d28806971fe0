import { describe, expect, test } from "@jest/globals";
import { execFile, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { closing, fixture } from "./support.js";

/** A project that has the built package, its dependencies, and only the given MCP packages. */
function project(peers: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "toolcrib-mcp-"));
  closing({ close: () => rmSync(folder, { recursive: true }) });
  for (const path of ["dist", "package.json"])
    cpSync(path, join(folder, "node_modules/toolcrib", path), { recursive: true });
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  for (const name of [
    ...Object.keys(dependencies),
    ...peers.map((peer) => `@modelcontextprotocol/${peer}`),
  ]) {
    const link = join(folder, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(resolve("node_modules", name), link);
  }
  return folder;
}

describe.each(["import", "require"])("through %s", (load) => {
  async function tryAll(peers: string[]) {
    const script = `(async () => {
      const mcp = await ${load}("toolcrib/mcp");
      const outcome = (opening) => opening.then((opened) => opened.close()).then(() => "works", (error) => error.message);
      console.log(JSON.stringify({
        connect: await outcome(mcp.connectMcp({ command: process.execPath, args: [process.argv[1]] })),
        stdio: await outcome(mcp.serveStdio([])),
        handler: await outcome(mcp.createMcpHandler([])),
        http: await outcome(mcp.serveHttp([])),
      }));
    })()`;
    const args = ["-e", script, fixture("raw-server.js")];
    return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: project(peers) })).stdout);
  }
  const install = (...peers) =>
    expect.stringMatching(
      new RegExp(`\n  npm install ${peers.map((peer) => `@modelcontextprotocol/${peer}`).join(" ")}$`),
    );

  test("consuming needs only the client package", async () => {
    expect(await tryAll(["client"])).toEqual({
      connect: "works",
      stdio: install("server"),
      handler: install("server"),
      http: install("server", "node"),
    });
  });

  test("serving does not need it", async () => {
    expect(await tryAll(["server", "node"])).toEqual({
      connect: install("client"),
      stdio: "works",
      handler: "works",
      http: "works",
    });
  });
});

test("the declarations compile without any of the packages", () => {
  const folder = project([]);
  writeFileSync(join(folder, "use.mts"), 'export * from "toolcrib/mcp";');
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--skipDefaultLibCheck", "use.mts"];
  const { stdout, status } = spawnSync(
    process.execPath,
    [resolve("node_modules/typescript-7/bin/tsc"), ...flags],
    { cwd: folder, encoding: "utf8" },
  );
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});
