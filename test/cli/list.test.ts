import { expect, test } from "@jest/globals";
import { PRELUDE, project } from "./project.js";

const shape = (kind, key) => ({
  type: "object",
  properties: { kind: { const: kind }, [key]: { type: "number" } },
});
const properties = {
  city: { type: "string", description: "Where.\u001b[2J" },
  days: { type: "integer", minimum: 1, default: 3 },
  tags: { type: "array", items: { enum: ["a", "b"] } },
  when: { anyOf: [{ type: "string", format: "date" }, { type: "null" }] },
  scores: { type: "object", additionalProperties: { type: "number" } },
  area: { anyOf: [shape("circle", "radius"), shape("square", "side")] },
};
const { run, start } = project({
  "tools.js": `${PRELUDE}
    console.log("loading");
    const parameters = ${JSON.stringify({ type: "object", properties, required: ["city"] })};
    export default [tool("forecast", () => 1, {}, { parameters, annotations: { readOnly: true } }), tool("ping", () => 1)];`,
  "many.js": `${PRELUDE} export default Array.from({ length: 5000 }, (_, i) => tool("t" + i, () => 1));`,
});

test("it shows names, costs, descriptions and parameters, with control codes made visible", async () => {
  const { status, stdout } = await run("list", "tools.js");
  expect(status).toBe(0);
  expect(stdout.replace(/~\d+/g, "~N")).toBe(`forecast (~N tokens, readOnly)
  Does forecast.
    city: string
      Where.\\u001b[2J
    days?: integer (minimum 1, default 3)
    tags?: ("a" | "b")[]
    when?: string (format "date") | null
    scores?: Record<string, number>
    area?: object
      either
        kind?: "circle"
        radius?: number
      or
        kind?: "square"
        side?: number

ping (~N tokens)
  Does ping.

2 tools, ~N tokens in each request
`);
});

test("--json gives the exact definitions and their costs, whatever the module prints", async () => {
  const { stdout, stderr } = await run("list", "tools.js", "--json");
  const { tools, tokens } = JSON.parse(stdout);
  expect(tools[0].parameters.properties).toEqual(properties);
  expect(tools[0].tokens).toBeGreaterThan(2 * tools[1].tokens);
  expect(tokens).toBe(tools[0].tokens + tools[1].tokens);
  expect(stderr).toBe("loading\n");
});

test("a reader that stops early is no error", async () => {
  const { child, done } = start("list", "many.js", "--json");
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await done).toMatchObject({ status: 0, stderr: "" });
});
