import { expect, test } from "@jest/globals";
import { audio, defineTool, document, image, LLMError } from "toolcrib";

export const PNG = "iVBORw0KGgo=";
export const PDF = "JVBERi0xLjQ=";
export const WAV = "UklGRiQAAABXQVZF";
export const TWICE = '{"to":"Ada","amount":1,"amount":900}';

const none = { type: "object", properties: {}, additionalProperties: false };

export const simpleTool = (name, execute, more = {}) =>
  defineTool({ name, description: `Does ${name}.`, parameters: none, execute, ...more });

export const mediaTool = simpleTool("report", () => [
  "The report",
  image(PNG, "image/png"),
  document(PDF, "application/pdf", { name: "report.pdf" }),
  audio(WAV, "audio/wav"),
]);

/** A tool that records what it ran on. */
export function bank(more = {}) {
  const runs = [];
  const pay = defineTool({
    name: "pay",
    description: "Pays someone.",
    parameters: {
      type: "object",
      properties: {
        to: { type: "string" },
        amount: { type: "integer", minimum: 1 },
        speed: { type: "string", enum: ["slow", "fast"], default: "slow" },
      },
      required: ["to", "amount"],
      additionalProperties: false,
    },
    execute(args, { callId, data }) {
      runs.push({ args, callId, data });
      return { paid: args.amount };
    },
    ...more,
  });
  return { pay, runs };
}

function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

/**
 * What must hold in every framework. `play(source, calls, options?, signal?)` runs the framework's own loop, in
 * which the model makes `calls` (`[name, args]`, with the ids c0, c1…) and then answers. It gives the tools that
 * the model was `offered` and the `replies` that it read. `flag` is a failed reply's `failed`.
 */
export function behavesLikeTheDispatcher(play, flag = true) {
  test("a good call runs with its defaults, id and data, and the model reads the result", async () => {
    const { pay, runs } = bank();
    const { offered, replies } = await play(pay, [["pay", { to: "Ada", amount: 5 }]], { data: "user-1" });
    expect(offered).toEqual([
      { name: "pay", description: "Pays someone.", parameters: pay.definition.parameters },
    ]);
    expect(runs).toEqual([
      { args: { to: "Ada", amount: 5, speed: "slow" }, callId: expect.any(String), data: "user-1" },
    ]);
    expect(replies).toEqual([{ text: '{"paid":5}', failed: false }]);
  });

  test("two calls with one provider's id get two ids", async () => {
    const { pay, runs } = bank();
    for (const amount of [1, 2]) await play(pay, [["pay", { to: "Ada", amount }]]);
    expect(new Set(runs.map(({ callId }) => callId)).size).toBe(2);
  });

  test("a property whose name a provider refuses is offered under another, and arrives under its own", async () => {
    const { pay, runs } = bank({ parameters: { type: "object", properties: { $top: { type: "number" } } } });
    const [name] = Object.keys((await play(pay, [["pay", {}]])).offered[0].parameters.properties);
    await play(pay, [["pay", { [name]: 3 }]]);
    expect([name, runs[1].args]).toEqual([expect.stringMatching(/^[\w.-]+$/), { $top: 3 }]);
  });

  test("arguments that the schema refuses are repaired, unless the policy says no", async () => {
    const { pay, runs } = bank();
    const calls = [["pay", { arguments: { To: "Ada", amount: "5", speed: null } }]];
    await play(pay, calls, { repair: false });
    expect(runs).toEqual([]);
    await play(pay, calls);
    expect(runs.map(({ args }) => args)).toEqual([{ to: "Ada", amount: 5, speed: "slow" }]);
  });

  test("the model reads our feedback word for word, and the tool does not run", async () => {
    const { pay, runs } = bank();
    const args = { too: "Ada", amount: 0, speed: "warp" };
    const { replies } = await play(pay, [["pay", args]]);
    const { text } = await pay.call(args);
    expect(text).toContain("too: unknown property");
    expect(replies).toEqual([{ text, failed: flag }]);
    expect(runs).toEqual([]);
  });

  test("an LLMError is shown, and any other cause goes only to onError", async () => {
    const secret = new Error("password hunter2");
    const causes = [];
    const tools = [
      simpleTool("polite", () => Promise.reject(new LLMError("Try Oslo."))),
      simpleTool("crash", () => Promise.reject(secret)),
    ];
    const calls = tools.map(({ name }) => [name, {}]);
    const { replies } = await play(tools, calls, { onError: (cause) => causes.push(cause) });
    expect(replies).toEqual([
      { text: "Try Oslo.", failed: flag },
      { text: "Tool execution failed", failed: flag },
    ]);
    expect(causes).toEqual([secret]);
  });

  test("approval is decided on the repaired arguments, and denied without an approver", async () => {
    const { pay, runs } = bank({ needsApproval: true });
    const calls = ["5", "500"].map((amount) => ["pay", { to: "Ada", amount }]);
    await play(pay, calls);
    expect(runs).toEqual([]);
    const approve = ({ args }) => args.amount === 5 || { approved: false, reason: "Too much." };
    const { replies } = await play(pay, calls, { approve });
    expect(runs.map(({ args }) => args.amount)).toEqual([5]);
    expect(replies[1]).toEqual({ text: expect.stringContaining("Too much."), failed: flag });
  });

  test("aborting the run reaches the tool", async () => {
    const controller = new AbortController();
    let heard;
    const hearing = new Promise((resolve) => (heard = resolve));
    const wait = simpleTool("wait", (_args, { signal }) => {
      signal.addEventListener("abort", () => heard("aborted"));
      controller.abort();
      return hearing;
    });
    await play(wait, [["wait", {}]], {}, controller.signal).catch(() => undefined);
    expect(await hearing).toBe("aborted");
  });

  test("illegal names become distinct legal ones, which the feedback uses too", async () => {
    const names = ["a.b", "a b", "a_b", "a-b", "9lives", "x".repeat(80)];
    const box = {
      definitions: () => names.map((name) => ({ name, description: "A tool.", parameters: none })),
      call: (name) => simpleTool("inner", () => name).call({}),
    };
    const wire = (await play(box, [])).offered.map(({ name }) => name);
    expect(wire.filter((name) => /^[A-Za-z_][\w-]{0,63}$/.test(name))).toHaveLength(names.length);
    expect(wire.slice(2, 4)).toEqual(["a_b", "a-b"]);
    const { replies } = await play(box, [...wire.map((name) => [name, {}]), [wire[0], { extra: 1 }]]);
    expect(replies.map(({ text }) => text)).toEqual([...names, expect.stringContaining(wire[0])]);
  });

  test("a bad option or a broken schema is an error at once", async () => {
    const attempt = async (...args) => play(...args);
    await expect(attempt(bank().pay, [], { timeoutMs: "1s" })).rejects.toThrow(/Tools: `timeoutMs` must be/);
    const parameters = { type: "object", properties: { a: { $ref: "#/$defs/absent" } } };
    const box = { definitions: () => [{ name: "odd", description: "", parameters }], call() {} };
    await expect(attempt(box, [])).rejects.toThrow(/'odd'.*properties\/a/);
  });

  test("a root union is made portable and still enforced, and the definition is not written to", async () => {
    const member = (key) => ({
      type: "object",
      properties: { [key]: { type: "array" } },
      required: [key],
      additionalProperties: false,
    });
    const parameters = deepFreeze({ type: "object", anyOf: [member("ids"), member("names")] });
    const find = simpleTool("find", () => "found", { parameters });
    deepFreeze(find.definition);
    const { offered, replies } = await play(find, [
      ["find", { ids: [1] }],
      ["find", { ids: [1], names: [] }],
    ]);
    expect(offered[0].parameters).not.toHaveProperty("anyOf");
    expect(offered[0].parameters.properties.ids).toHaveProperty("items");
    expect(replies.map(({ text }) => text)).toEqual(["found", expect.stringContaining("Invalid arguments")]);
  });
}
