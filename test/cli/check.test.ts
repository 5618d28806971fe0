import { expect, test } from "@jest/globals";
import { tsconfig } from "../schema-gen/scratch-project.js";
import { project } from "./project.js";

/** A comment at the end of a line names the findings that are expected there. */
const DESK = `import { defineTool, functionTool, LLMError, prefixed, tool, toolbox } from "toolcrib";
const annotations = { title: "A tool", readOnly: true };

@toolbox
class Desk {
  /** Find an order by \`order_id\`, in camelCase. Call \`desk_refund\` next. */
  @tool({ annotations })
  find(order_id: string) {
    if (!order_id) throw new Error("Give an id."); // masked-error
    // toolcrib-ignore masked-error
    if (order_id === "0") throw new Error("A bug.");
    try {
      [1].forEach(() => { throw new Error("Caught."); });
      throw new Error("Caught.");
    } catch {
      throw new LLMError("No such order.");
    }
  }

  /** Pay back. Use find_order first. */
  @tool({ annotations })
  refund() {} // unknown-tool

  @tool
  bare() {} // no-description no-title no-hints

  // toolcrib-ignore no-title, no-hints: only our own agent calls it.
  /** Close the tickets. */
  @tool
  close() {}

  /** Closes a ticket. */
  @tool({ annotations })
  shut() {} // same-description
}

/** ${"Long. ".repeat(200)} */
const long = async () => { // too-large
  throw new TypeError("Wrong."); // masked-error
};

const broken = defineTool({
  name: "broken", // refused
  description: "Has an old output schema.",
  annotations,
  parameters: { type: "object" },
  output: { $schema: "http://json-schema.org/draft-04/schema#" },
  execute() {
    throw Error("No."); // masked-error
  },
});

export default [prefixed(new Desk(), "desk_"), functionTool(long, { annotations }), broken];
`;

test("reports each finding at its line, unless a comment silences it", async () => {
  const { run } = project({ "tsconfig.json": tsconfig(), "desk.ts": DESK });
  const { status, stdout } = await run("check", "desk.ts", "--json", "--max-tokens", "200");
  const expected = DESK.split("\n").flatMap((line, at) =>
    (/\S \/\/ (.*)/.exec(line)?.[1].split(" ") ?? []).map((rule) => `${at + 1} ${rule}`),
  );
  const { findings } = JSON.parse(stdout);
  expect(findings.map(({ line, rule }) => `${line} ${rule}`)).toEqual(expected);
  expect(findings[1]).toMatchObject({
    severity: "error",
    tool: "desk_refund",
    file: expect.stringMatching(/desk\.ts$/),
    message: expect.stringContaining("`find_order`"),
  });
  expect(status).toBe(1);
});

test("warnings fail only with --strict, and a provider's refusal names the provider", async () => {
  const tools = (count) => `import { defineTool } from "toolcrib";
export default Array.from({ length: ${count} }, (_, n) =>
  defineTool({ name: "t" + n, description: "Number " + n, parameters: {}, execute() {} }));`;
  const { run } = project({ "one.js": tools(1), "many.js": tools(129) });
  expect(await run("check", "one.js", "--ignore", "no-hints")).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(
      /^one\.js:1:1 - warning: tool `t0` has no title\. \[no-title\]\n {2}Set .*\n1 tool: 0 errors, 1 warning\.\n$/,
    ),
  });
  expect((await run("check", "one.js", "--strict")).status).toBe(1);
  expect(await run("check", "many.js")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/error: openai: .*128/),
  });
  expect((await run("check", "one.js", "--ignore", "no-such")).status).toBe(2);
});
