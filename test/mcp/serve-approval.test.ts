import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { toolbox } from "toolcrib";
import {
  addToMcpServer,
  connectMcp,
  connectMcpServers,
  createMcpHandler,
  serveHttp,
  serveStdio,
} from "toolcrib/mcp";
import { searchable } from "toolcrib/search";
import { closing, ERAS, OUR_SERVER, officialClient, overHttp, tool } from "./support.js";

const secret = "0123456789abcdef0123456789abcdef";
const used = new Set();
const shared = { secret, claim: async (id) => !used.has(id) && Boolean(used.add(id)) };
const CAN_ASK = { capabilities: { elicitation: {} } };

afterEach(() => void jest.restoreAllMocks());

function bank() {
  const ran: string[] = [];
  const parameters = {
    type: "object",
    properties: { amount: { type: "number" }, currency: { default: "EUR" } },
  };
  const guarded = (name) =>
    tool(name, ({ amount }) => (ran.push(`${name} ${amount}`), "done"), { needsApproval: true, parameters });
  return { ran, tools: [guarded("pay"), guarded("refund")] };
}

async function userWho(action, era, transport) {
  const asked: string[] = [];
  const client = await officialClient(era, transport, CAN_ASK);
  client.setRequestHandler(
    "elicitation/create",
    ({ params }) => (asked.push(params.message), { action, content: {} }),
  );
  return { asked, client, pay: (amount) => client.callTool({ name: "pay", arguments: { amount } }) };
}

describe.each(ERAS)("the user of a %s client", (era) => {
  test.each([
    ["accept", "done", ["pay 5"]],
    ["decline", "The call was denied: the user declined it.", []],
    ["cancel", "The call was denied: the user dismissed the question.", []],
  ])("sees the final arguments, and may %s", async (action, text, expected) => {
    const { ran, tools } = bank();
    const { url } = closing(await serveHttp(tools, { askUser: true }));
    const { asked, pay } = await userWho(action, era, overHttp(url));
    expect((await pay("5")).content[0].text).toBe(text);
    expect(asked).toEqual([expect.stringMatching(/"pay".*"amount": 5,.*"EUR"/s)]);
    expect(ran).toEqual(expected);
  });

  test("is asked about the real tool behind call_tool", async () => {
    const { ran, tools } = bank();
    const { url } = closing(await serveHttp(searchable(tools), { askUser: true }));
    const { asked, client } = await userWho("accept", era, overHttp(url));
    await client.callTool({ name: "call_tool", arguments: { name: "refund", args: { amount: 5 } } });
    expect([asked, ran]).toEqual([[expect.stringContaining('"refund"')], ["refund 5"]]);
  });

  test("is asked over stdio", async () => {
    const env = { OPTIONS: '{"askUser":true}' };
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [OUR_SERVER],
      env,
      stderr: "ignore",
    });
    const { asked, pay } = await userWho("accept", era, transport);
    expect([(await pay(5)).content[0].text, asked.length]).toEqual(["paid 5", 1]);
  });

  test("is asked only about what approve leaves for later", async () => {
    const { ran, tools } = bank();
    const approve = ({ args }) => (args.amount > 1000 ? false : args.amount < 10 || "later");
    const { url } = closing(
      await serveHttp(tools, { askUser: { ...shared, stickySessions: true }, approve }),
    );
    const { asked, pay } = await userWho("accept", era, overHttp(url));
    for (const amount of [5, 500, 5000]) await pay(amount);
    expect([ran, asked.length]).toEqual([["pay 5", "pay 500"], 1]);
  });

  test("is not asked without askUser", async () => {
    const { ran, tools } = bank();
    const { url } = closing(await serveHttp(tools, { approve: () => "later" }));
    const { asked, pay } = await userWho("accept", era, overHttp(url));
    expect([(await pay(5)).isError, asked, ran]).toEqual([true, [], []]);
  });

  test("gets a refusal if the client cannot ask", async () => {
    const { ran, tools } = bank();
    const client = await officialClient(
      era,
      overHttp(closing(await serveHttp(tools, { askUser: true })).url),
    );
    expect(await client.callTool({ name: "pay" })).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining("cannot ask its user") }],
    });
    expect(ran).toEqual([]);
  });

  test("behind two instances is asked if the protocol allows it, and is refused otherwise", async () => {
    const { ran, tools } = bank();
    const instances = await Promise.all([0, 1].map(() => createMcpHandler(tools, { askUser: shared })));
    let turn = 0;
    const fetch = (url, init) => closing(instances[turn++ % 2]).fetch(new Request(url, init));
    const { pay } = await userWho(
      "accept",
      era,
      new StreamableHTTPClientTransport(new URL("http://localhost/mcp"), { fetch }),
    );
    expect((await pay(5)).content[0].text).toMatch(era === "modern" ? "done" : "cannot ask its user");
    expect(ran).toEqual(era === "modern" ? ["pay 5"] : []);
  });
});

describe("an answer", () => {
  /** Sends one modern request, with full control over what a retry carries. */
  async function instance(tools, options = {}) {
    const errors: Error[] = [];
    const handler = await createMcpHandler(tools, {
      askUser: options,
      onError: (cause) => errors.push(cause),
    });
    async function send({ data = { user: "ada" }, name = "pay", amount = 5, signIn = {}, ...more } = {}) {
      const _meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": CAN_ASK.capabilities,
      };
      const body = JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name, arguments: { amount }, _meta, ...more },
      });
      const headers = {
        "content-type": "application/json",
        "mcp-protocol-version": "2026-07-28",
        "mcp-method": "tools/call",
        "mcp-name": name,
        ...signIn,
      };
      const response = await handler.fetch(
        new Request("http://localhost/mcp", { method: "POST", headers, body }),
        { data },
      );
      const { result, error } = await response.json();
      return result ?? error;
    }
    const accepted = async (request = {}) => ({
      requestState: (await send(request)).requestState,
      inputResponses: { approval: { action: "accept" } },
    });
    return { send, accepted, errors };
  }
  const ASKED_AGAIN = { resultType: "input_required" };
  const REFUSED = { code: -32602 };

  test.each([
    ["other arguments", { amount: 5000 }, ASKED_AGAIN],
    ["another tool", { name: "refund" }, ASKED_AGAIN],
    ["a retry without the state", { requestState: undefined }, ASKED_AGAIN],
    ["a retry without the response", { inputResponses: {} }, ASKED_AGAIN],
    ["another caller", { data: { user: "bob" } }, REFUSED],
    ["state that the server did not sign", { requestState: "v1.e30.AAAA" }, REFUSED],
  ])("does not hold for %s", async (_case, change, outcome) => {
    const { ran, tools } = bank();
    const { send, accepted } = await instance(tools);
    expect(await send({ ...(await accepted()), ...change })).toMatchObject(outcome);
    expect(ran).toEqual([]);
  });

  test.each(["authorization", "cookie", "x-api-key"])("is bound to the %s header", async (header) => {
    class User {
      role = "member";
    }
    const { ran, tools } = bank();
    const { send, accepted } = await instance(tools);
    const as = (user) => ({
      data: { user: new User() },
      signIn: { [header]: user, "x-request-id": Math.random() },
    });
    const retry = await accepted(as("ada"));
    expect(await send({ ...retry, ...as("bob") })).toMatchObject(REFUSED);
    await send({ ...retry, ...as("ada") });
    expect(ran).toEqual(["pay 5"]);
  });

  test("expires", async () => {
    const { send, accepted } = await instance(bank().tools, { expiresInMs: 60_000 });
    const [first, second, now] = [await accepted(), await accepted(), Date.now()];
    jest.spyOn(Date, "now").mockReturnValue(now + 20_000);
    expect(await send(first)).toMatchObject({ content: [{ text: "done" }] });
    jest.spyOn(Date, "now").mockReturnValue(now + 62_000);
    expect(await send(second)).toMatchObject(REFUSED);
  });

  test("runs one call, also across instances that share a claim store", async () => {
    const { ran, tools } = bank();
    const [alone, one, other] = await Promise.all([{}, shared, shared].map((more) => instance(tools, more)));
    for (const pair of [
      [alone, alone],
      [one, other],
    ]) {
      const retry = await pair[0].accepted();
      const results = await Promise.all(pair.map(({ send }) => send(retry)));
      expect(results.map(({ content }) => content[0].text).sort()).toEqual([
        expect.stringContaining("already used"),
        "done",
      ]);
    }
    expect(ran).toHaveLength(2);
  });

  test("needs callerId if data does not identify the caller as JSON", async () => {
    const { ran, tools } = bank();
    const session = (user) => ({ session: new Map([["user", user]]) });
    const without = await instance(tools);
    expect(await without.send({ data: session("ada") })).toMatchObject({ isError: true });
    expect(without.errors[0].message).toContain("Set `callerId`");

    const { send, accepted } = await instance(tools, { callerId: (data) => data.session.get("user") });
    const retry = await accepted({ data: session("ada") });
    expect(await send({ ...retry, data: session("bob") })).toMatchObject(REFUSED);
    await send({ ...retry, data: session("ada") });
    expect(ran).toEqual(["pay 5"]);
  });
});

test.each([
  { secret: undefined },
  { secret: "short" },
  { secret },
  { expiresIn: 1 },
  { expiresInMs: "1h" },
  "yes",
])("a server does not start with askUser %j", async (askUser) => {
  await expect(createMcpHandler([], { askUser })).rejects.toThrow("askUser");
});

test.each([
  ["needsApproval", () => serveStdio([], { needApproval: true })],
  ["authenticate", () => serveHttp([], { authenticat: () => false })],
  ["allowedOrigins", () => createMcpHandler([], { allowedOrigin: [] })],
  [
    "toolScopes",
    () => serveHttp([], { oauth: { resource: "https://a.test", issuer: "https://a.test", toolScope() {} } }),
  ],
  ["needsApproval", async () => addToMcpServer({ registerTool() {} }, [], { needApproval: true })],
  ["needsApproval", () => connectMcp({ command: "node", needApproval: true })],
  ["needsApproval", () => connectMcpServers({ mcpServers: {} }, { needApproval: true })],
  ["prefix", async () => toolbox({ prefx: "a_" })],
])("a misspelt %s is refused with the right name", async (meant, start) => {
  await expect(start()).rejects.toThrow(`Did you mean \`${meant}\`?`);
});
