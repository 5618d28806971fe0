import { afterAll, beforeEach, expect, test } from "@jest/globals";
import { SpanStatusCode, trace } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { Agent, prefixed, ToolBoxSet } from "toolcrib";
import { connectMcp, serveHttp } from "toolcrib/mcp";
import { telemetry } from "toolcrib/otel";
import { scriptedModel } from "toolcrib/testing";
import { simple } from "../call/tools.js";

const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
provider.register();
beforeEach(() => exporter.reset());
afterAll(() => provider.shutdown());

const query = simple("query", async () => {
  await new Promise(setImmediate);
  trace.getTracer("app").startSpan("SELECT").end();
  return "secret rows";
});

/** Each finished span as "name < its parent's name". */
function tree() {
  const spans = exporter.getFinishedSpans();
  const parentOf = (span) =>
    spans.find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId);
  return spans.map((span) => `${span.name} < ${parentOf(span)?.name ?? "root"}`);
}
const attributesOf = (name) => exporter.getFinishedSpans().find((span) => span.name === name).attributes;
const allAttributes = () =>
  JSON.stringify(exporter.getFinishedSpans().map((span) => [span.attributes, span.events]));

function agentWith(options) {
  const turns = [
    { calls: [{ id: "c", name: "query", args: { n: "7" } }], usage: { inputTokens: 9, cacheReadTokens: 4 } },
    { text: "secret answer" },
  ];
  const model = { ...scriptedModel(turns), info: { provider: "openai", name: "m" } };
  return new Agent({
    model,
    tools: query,
    instructions: "secret rules",
    ...telemetry({ agentName: "support", ...options }),
  });
}

test("a run's spans nest, with those that a tool makes, and hold no content", async () => {
  await agentWith({}).run("secret question");
  expect(tree()).toEqual([
    "chat m < invoke_agent support",
    "SELECT < execute_tool query",
    "execute_tool query < invoke_agent support",
    "chat m < invoke_agent support",
    "invoke_agent support < root",
  ]);
  expect(attributesOf("chat m")).toMatchObject({
    "gen_ai.provider.name": "openai",
    "gen_ai.usage.input_tokens": 9,
    "gen_ai.usage.cache_read.input_tokens": 4,
    "gen_ai.response.finish_reasons": ["tool_call"],
  });
  expect(attributesOf("execute_tool query")).toMatchObject({
    "gen_ai.tool.call.id": "c",
    "toolcrib.repairs": ["scalar-type"],
  });
  expect(allAttributes()).not.toContain("secret");
});

test("content is recorded on request", async () => {
  await agentWith({ recordContent: true }).run("secret question");
  expect(attributesOf("execute_tool query")).toMatchObject({
    "gen_ai.tool.call.arguments": '{"n":"7"}',
    "gen_ai.tool.call.result": "secret rows",
  });
  for (const word of ["question", "rules", "answer"]) expect(allAttributes()).toContain(`secret ${word}`);
});

test("durations and tokens are measured", async () => {
  const reader = new (class extends MetricReader {
    async onForceFlush() {}
    async onShutdown() {}
  })();
  await agentWith({ meterProvider: new MeterProvider({ readers: [reader] }) }).run("Go.");
  const [{ metrics }] = (await reader.collect()).resourceMetrics.scopeMetrics;
  const byName = Object.fromEntries(
    metrics.map(({ descriptor, dataPoints }) => [descriptor.name, dataPoints[0].value]),
  );
  expect(byName).toMatchObject({
    "gen_ai.client.inference.operation.input_tokens": { sum: 9 },
    "gen_ai.client.inference.usage.cache_read.input_tokens": 4,
    "gen_ai.client.inference.duration": { count: 2 },
    "gen_ai.client.token.usage": { sum: 9 },
    "gen_ai.client.operation.duration": { count: 2 },
    "gen_ai.execute_tool.duration": { count: 1 },
    "gen_ai.invoke_agent.duration": { count: 1 },
  });
});

test.each([
  [
    "x_query",
    { n: [] },
    true,
    { "error.type": "invalid-arguments", "toolcrib.refusal": "invalid-arguments" },
  ],
  ["other", {}, true, { "error.type": "not-found", "toolcrib.refusal": "not-found" }],
  ["x_query", {}, false, { "error.type": "denied", "toolcrib.approval": "denied" }],
  ["x_query", {}, "later", { "toolcrib.approval": "pending" }],
  ["x_query", {}, true, { "toolcrib.approval": "approved" }],
])(
  "without an agent, a call to %s with %j and the answer %p has one span",
  async (name, args, answer, expected) => {
    const inner = new ToolBoxSet([query], { ...telemetry(), needsApproval: true, approve: () => answer });
    await new ToolBoxSet([prefixed(inner, "x_")], telemetry()).call(name, args);
    const spans = exporter.getFinishedSpans().filter((span) => span.name !== "SELECT");
    const code = "error.type" in expected ? SpanStatusCode.ERROR : SpanStatusCode.UNSET;
    expect(spans).toMatchObject([
      { attributes: { "gen_ai.tool.name": name, ...expected }, status: { code } },
    ]);
  },
);

test.each([
  ["429", Object.assign(new Error("secret"), { status: 429 })],
  ["503", Object.assign(new Error("secret"), { statusCode: 503 })],
  ["ConnectionError", new (class ConnectionError extends Error {})("secret")],
])("a request that fails with %s marks its span and the run's, without the message", async (type, error) => {
  await expect(new Agent({ model: scriptedModel([{ error }]), ...telemetry() }).run("Go.")).rejects.toThrow();
  expect([attributesOf("chat")["error.type"], attributesOf("invoke_agent")["error.type"]]).toEqual([
    type,
    "model",
  ]);
  expect(allAttributes()).not.toContain("secret");
});

test("a trace crosses MCP, from our client to our server", async () => {
  const server = await serveHttp(query, { port: 0, ...telemetry() });
  const remote = await connectMcp({ url: server.url });
  try {
    await new ToolBoxSet([prefixed(remote, "far_")], telemetry()).call("far_query");
  } finally {
    await remote.close();
    await server.close();
  }
  expect(tree()).toEqual([
    "SELECT < execute_tool query",
    "execute_tool query < execute_tool far_query",
    "execute_tool far_query < root",
  ]);
  for (const name of ["execute_tool query", "execute_tool far_query"])
    expect(attributesOf(name)).toMatchObject({ "mcp.method.name": "tools/call", "network.transport": "tcp" });
});
