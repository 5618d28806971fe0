import { describe, expect, test } from "@jest/globals";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { generate } from "toolcrib/schema-gen";
import { node, root, runExample, succeeded } from "./run-example.js";
import { NATIVE_TSC } from "./schema-gen/scratch-project.js";

const project = "examples/tsconfig.json";
const examples = readdirSync(join(root, "examples"), { withFileTypes: true })
  // One with its own compiler settings has its own test.
  .filter((entry) => entry.isDirectory() && !existsSync(join(root, "examples", entry.name, "tsconfig.json")))
  .map((entry) => entry.name);

describe("the examples", () => {
  test.each(examples)("%s runs offline and prints what it should", async (name) => {
    const ran = await runExample("examples", name);
    expect(ran).toEqual(succeeded);
    expect(ran.output).toMatch(/\S/);
    const file = join(root, "examples", name, "expected.txt");
    const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
    for (const line of lines) expect(ran.output).toContain(line);
  });

  test("have generated files that are current", async () => {
    await expect(generate({ project, check: true })).resolves.toMatchObject({ written: [], linked: [] });
  });

  // In one run, since most of it goes into the types of the SDKs.
  test("type-check on the built package, as do those of 0.1.0", async () => {
    expect(await node([...NATIVE_TSC, "-p", "test/harness"])).toEqual({
      status: 0,
      output: "",
    });
  }, 300_000);

  test("start uses the server and model that the environment names, and says so", async () => {
    const requests = [];
    const schedule = { name: "schedule", arguments: '{"date":"2030-03-12"}' };
    const server = createServer(async (request, response) => {
      const first = requests.push(await json(request)) === 1;
      const message = first
        ? {
            role: "assistant",
            content: null,
            tool_calls: [{ id: "a", type: "function", function: schedule }],
          }
        : { role: "assistant", content: "Maple is taken." };
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ choices: [{ message, finish_reason: first ? "tool_calls" : "stop" }] }));
    }).listen(0, "127.0.0.1");
    await once(server, "listening");
    const origin = `http://127.0.0.1:${server.address().port}`;
    const ran = await node(["--import", "tsx", "examples/start/main.ts"], {
      OPENAI_BASE_URL: `${origin}/v1`,
      OPENAI_MODEL: "local",
      // As `npm start` runs it, on the source.
      TSX_TSCONFIG_PATH: project,
    });
    server.close();

    expect(ran).toEqual(succeeded);
    expect(ran.output).toContain(`Using the real model local at ${origin}`);
    expect(ran.output).toContain("Answer:   Maple is taken.");
    expect(requests[0].model).toBe("local");
    expect(requests[0].tools).toHaveLength(5);
    expect(requests[1].messages.at(-1).content).toContain("Budget");
  });
});
