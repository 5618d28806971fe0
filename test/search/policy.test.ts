// Whether a wrapper opens a way round a rule, wherever that rule is set.
import { afterAll, beforeAll, beforeEach, describe, expect, jest, test } from "@jest/globals";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { Agent, filtered, prefixed, ToolBoxSet, ToolResult } from "toolcrib";
import { codeMode } from "toolcrib/code";
import { telemetry } from "toolcrib/otel";
import { largeResults } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { scriptedModel } from "toolcrib/testing";
import { generated } from "../schema-gen/types/generated-tools.js";

const SERVICE = `
import { tool, toolbox, type Injected } from "toolcrib";
class Receipt {
  private token = "SECRET";
  /** @internal */ margin = "SECRET";
  constructor(public payer: string, public amount: number) {}
}
@toolbox
export class Bank {
  paid: number[] = [];
  /** Pays. */
  @tool pay(user: Injected<string>, /** @minimum 1 */ amount: number): Receipt {
    this.paid.push(amount);
    return new Receipt(user, amount);
  }
}`;

let Bank, bank;
beforeAll(async () => ({ Bank } = (await generated({ "main.ts": SERVICE })).exports));

const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
provider.register();
afterAll(() => provider.shutdown());
beforeEach(() => {
  bank = new Bank();
  exporter.reset();
});

const byCallTool = (args) => ({ name: "call_tool", args: { name: "pay", args } });
const byCode = (args) => ({ name: "run_code", args: { code: `return tools.pay(${JSON.stringify(args)});` } });
const WRAPPERS = {
  searchable: [searchable, byCallTool],
  codeMode: [codeMode, byCode],
  largeResults: [largeResults, (args) => ({ name: "pay", args })],
  "all three": [(source) => largeResults(codeMode(searchable(source))), byCallTool],
};

const byHand = (box) => ({ definitions: () => box.definitions(), call: (...args) => box.call(...args) });
const PLACES = {
  "the source": (wrap, policy) => ({ tools: wrap(new ToolBoxSet(bank, policy)) }),
  "an outer set": (wrap, policy) => ({ tools: new ToolBoxSet(wrap(bank), policy) }),
  "a set outside a hand-written box": (wrap, policy) => ({
    tools: new ToolBoxSet(byHand(wrap(bank)), policy),
  }),
  "the agent": (wrap, policy) => ({ tools: wrap(bank), ...policy }),
};

const isPay = ({ name }) => name === "pay";
const lastText = (model) => model.requests.at(-1).messages.at(-1).results[0].text;

describe.each(Object.keys(WRAPPERS))("%s", (wrapper) => {
  const [wrap, callOf] = WRAPPERS[wrapper];

  describe.each(Object.keys(PLACES))("with the policy on %s", (place) => {
    async function run(policy, args) {
      const model = scriptedModel([{ calls: [{ id: "c", ...callOf(args) }] }, { text: "Done." }]);
      const settings = { ...PLACES[place](wrap, policy), data: { user: "kim" } };
      const agent = new Agent({ model, ...settings });
      const { pending } = await agent.run("Go.");
      return { agent, settings, pending, text: pending.length > 0 ? undefined : lastText(model) };
    }

    test("validation holds, and the model cannot supply what is injected", async () => {
      const { text } = await run({ repair: false }, { amount: "5", user: "root" });
      expect(text).toMatch(/Invalid arguments for pay:[^]*amount: expected a number/);
      expect(text).toMatch(/user: unknown property/);
      expect(bank.paid).toEqual([]);
    });

    test("middleware, injection, hiding, serialize and tracing see the real call once", async () => {
      const seen = [];
      const halve = (call, next) => {
        if (!isPay(call)) return next();
        seen.push(call.args);
        return next({ args: { amount: call.args.amount / 2 } });
      };
      const serialize = (value) => (value?.payer ? { ...value, payer: value.payer.toUpperCase() } : value);
      const { text } = await run(
        { middleware: [halve], serialize, instrument: telemetry().instrument },
        { amount: 8 },
      );
      expect([seen, bank.paid, text]).toEqual([[{ amount: 8 }], [4], '{"payer":"KIM","amount":4}']);
      expect(exporter.getFinishedSpans().map(({ name }) => name)).toContain("execute_tool pay");
    });

    test("an approver can refuse the real call", async () => {
      const approve = jest.fn(() => ({ approved: false, reason: "too much" }));
      const { text } = await run({ needsApproval: isPay, approve }, { amount: 8 });
      expect(approve.mock.calls).toMatchObject([[{ name: "pay", args: { amount: 8 } }]]);
      expect([text, bank.paid]).toEqual([expect.stringContaining("denied: too much"), []]);
    });

    if (wrapper === "codeMode") {
      test('"later" is an exception, and approving run_code approves nothing inside it', async () => {
        const { agent, pending } = await run({ needsApproval: true, approve: () => "later" }, { amount: 8 });
        expect(pending.map(({ name }) => name)).toEqual(place === "the source" ? [] : ["run_code"]);
        if (pending.length > 0) expect((await agent.resume({ c: true })).pending).toEqual([]);
        expect([agent.saveHistory(), bank.paid].map((part) => JSON.stringify(part))).toEqual([
          expect.stringContaining("pay did not run: it needs a person's approval"),
          "[]",
        ]);
      });
    } else {
      test('"later" pauses the real call, and another agent runs it once', async () => {
        const { agent, settings, pending } = await run(
          { needsApproval: isPay, approve: () => "later" },
          { amount: 8 },
        );
        expect([pending, bank.paid]).toEqual([[{ callId: "c", name: "pay", args: { amount: 8 } }], []]);
        const model = scriptedModel([{ text: "Done." }]);
        await new Agent({ model, ...settings, history: agent.saveHistory() }).resume({ c: true });
        expect([lastText(model), bank.paid]).toEqual(['{"payer":"kim","amount":8}', [8]]);
      });
    }
  });

  test("a tool that is filtered out is neither shown nor run", async () => {
    const box = wrap(filtered(bank, (tool) => !isPay(tool)));
    const { name, args } = callOf({ amount: 8 });
    expect((await box.call(name, args, { data: { user: "kim" } })).text).toContain("'pay' not found");
    expect([JSON.stringify(box.definitions()), bank.paid]).toEqual([expect.not.stringContaining("Pays"), []]);
  });

  test("a prefix outside the wrapper does not hide the call from middleware inside it", async () => {
    const block = (call, next) => (isPay(call) ? ToolResult.failure(call.name, "Blocked.") : next());
    const box = prefixed(new ToolBoxSet(wrap(bank), { middleware: [block] }), "a_");
    const { name, args } = callOf({ amount: 8 });
    expect([(await box.call(`a_${name}`, args)).text, bank.paid]).toEqual([
      expect.stringContaining("Blocked."),
      [],
    ]);
  });
});

test("the span of a call from code is inside that of run_code", async () => {
  const { name, args } = byCode({ amount: 8 });
  await codeMode(bank).call(name, args, { instrument: telemetry().instrument, data: { user: "kim" } });
  const [inner, outer] = exporter.getFinishedSpans();
  expect([inner.name, outer.name]).toEqual(["execute_tool pay", "execute_tool run_code"]);
  expect(inner.parentSpanContext.spanId).toBe(outer.spanContext().spanId);
});

test("the declarations show the return type, and nothing that is hidden or injected", () => {
  const [{ description }] = codeMode(bank).definitions();
  expect(description).toMatch(/@minimum 1 \*\/\namount: number[^]*Promise<[^]*payer: string/);
  expect(description).not.toMatch(/token|margin|user/);
});

describe.each(["searchable", "codeMode", "all three"])("outside %s", (wrapper) => {
  const [wrap, callOf] = WRAPPERS[wrapper];
  const data = { user: "kim" };
  const told = async (box, prefix = "") => {
    const found = await box.call(`${prefix}search_tools`, { query: "pays" });
    return JSON.stringify(box.definitions()) + (found.ok ? found.text : "");
  };

  test("a filter holds for the inner calls, and for what the model is told", async () => {
    let isHidden = true;
    const box = filtered([wrap(bank)], (tool) => !(isHidden && isPay(tool)));
    const { name, args } = callOf({ amount: 8 });
    for (const outer of [box, filtered(byHand(wrap(bank)), (tool) => !isPay(tool))]) {
      expect((await outer.call(name, args, { data })).text).toContain("'pay' not found");
      expect([await told(outer), bank.paid]).toEqual([expect.not.stringContaining("Pays"), []]);
    }
    isHidden = false;
    await box.call(name, args, { data });
    expect([await told(box), bank.paid]).toEqual([expect.stringContaining("Pays"), [8]]);
  });

  test("a prefix renames the inner tools, for the model and for the rules outside it", async () => {
    const needsApproval = ({ name }) => name === "a_pay";
    const box = new ToolBoxSet(prefixed(wrap(bank), "a_"), { needsApproval });
    expect(await told(box, "a_")).toContain("a_pay");
    const { name, args } = callOf({ amount: 8 });
    const renamed = JSON.stringify(args).replace("pay", "a_pay");
    for (const input of [args, renamed])
      expect((await box.call(`a_${name}`, input, { data })).text).toContain("needs approval");
    await box.call(`a_${name}`, renamed, { data, approve: () => true });
    expect(bank.paid).toEqual([8]);
  });
});
