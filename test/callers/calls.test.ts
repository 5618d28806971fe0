import { describe, expect, test } from "@jest/globals";
import { createCaller, defineTool, prefixed, ToolBoxSet, withRules } from "toolcrib";

const echo = (name: string) =>
  defineTool({
    name,
    description: "Gives back what it got.",
    parameters: { type: "object", properties: { cents: { type: "number", default: 500 } } },
    execute: (args, { data }) => ({ ...args, data }),
  });

describe("createCaller", () => {
  test("calls by name, with validation, the caller's data and its policy", async () => {
    const needsApproval = ({ name }) => name === "wipe";
    const caller = createCaller([echo("refund"), echo("wipe")], { data: "ada", needsApproval });
    expect(await caller.refund()).toMatchObject({ ok: true, json: { cents: 500, data: "ada" } });
    expect((await caller.refund({ cents: [1, 2] })).error.kind).toBe("invalid-arguments");
    expect((await caller.wipe()).error.kind).toBe("denied");
    expect((await caller.refund({}, { signal: AbortSignal.abort() })).error.kind).toBe("aborted");
    expect((await caller.refnud()).text).toContain("refund");
  });

  test("can be awaited, and reaches a tool that was added later", async () => {
    const set = new ToolBoxSet();
    const caller = await createCaller(set);
    set.add(echo("late"));
    expect((await caller.late()).ok).toBe(true);
  });
});

describe("withRules", () => {
  test("a rule sees the arguments that will run, and holds for its tool alone, under any outer name", async () => {
    const rules = { refund: { needsApproval: ({ args }) => args.cents > 100 } };
    const box = prefixed(withRules([echo("refund"), echo("look")], rules), "desk_");
    expect((await box.call("desk_refund", { cents: 100 })).ok).toBe(true);
    expect((await box.call("desk_refund", {})).error.kind).toBe("denied");
    expect((await box.call("desk_refund", { cents: "101" })).error.kind).toBe("denied");
    expect((await box.call("desk_refund", {}, { approve: () => true })).ok).toBe(true);
    expect((await box.call("desk_look", {})).ok).toBe(true);
  });

  test("a rule's middleware can change the arguments", async () => {
    const middleware = ({ args }, next) => next({ args: { cents: Math.min(args.cents, 50) } });
    const box = withRules([echo("refund"), echo("look")], { refund: { middleware } });
    expect((await box.call("refund", {})).json).toEqual({ cents: 50 });
    expect((await box.call("look", {})).json).toEqual({ cents: 500 });
  });

  test.each([
    [{ refnud: { needsApproval: true } }, "there is no tool `refnud`. Did you mean `refund`?"],
    [{ refund: { needApproval: true } }, "Did you mean `needsApproval`?"],
    [{ refund: { needsApproval: "yes" } }, "must be a boolean or a function"],
    [{ refund: true }, "must be an object"],
  ])("refuses %j, which would never hold", (rules, message) => {
    expect(() => withRules(echo("refund"), rules)).toThrow(message);
  });
});
