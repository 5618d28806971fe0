// Runs against a real Temporal server, so it is not part of `npm test`. Run it with `npm run test:temporal`.
import { afterAll, afterEach, beforeAll, expect, test } from "@jest/globals";
import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { root } from "../run-example.js";
import { kill, startDevServer } from "./dev-server.js";

const folder = mkdtempSync(join(tmpdir(), "toolcrib-temporal-"));
const fixture = (name) => join(root, "test/temporal/fixtures", name);
const bundle = join(folder, "bundle.js");
let stopServer, address, client;
let workers = [];
let queues = 0;

async function until(attempt) {
  for (const deadline = Date.now() + 110_000; Date.now() < deadline;) {
    const value = await Promise.resolve()
      .then(attempt)
      .catch(() => undefined);
    if (value) return value;
    await sleep(100);
  }
  throw new Error(`Gave up waiting for ${attempt}`);
}

beforeAll(async () => {
  execFileSync(process.execPath, [fixture("bundle.js"), bundle], { stdio: "pipe" });
  ({ address, client, stop: stopServer } = await startDevServer());
}, 600_000);

afterEach(() => Promise.all(workers.map(kill)));

afterAll(async () => {
  await stopServer?.();
  rmSync(folder, { recursive: true });
});

/** Starts two workers, and a workflow in which the model makes these turns of calls. */
async function start(turns, more = {}) {
  const taskQueue = `queue${++queues}`;
  const log = join(folder, taskQueue);
  writeFileSync(log, "");
  const addWorker = async () => {
    const worker = fork(fixture("worker.js"), [address, bundle, taskQueue, log], { execArgv: [] });
    workers.push(worker);
    await once(worker, "message");
  };
  workers = [];
  await Promise.all([addWorker(), addWorker()]);
  const args = [{ prompt: JSON.stringify(turns), heartbeatTimeoutMs: 8000, ...more }];
  const handle = await client.workflow.start("agentWorkflow", { taskQueue, workflowId: taskQueue, args });
  const runs = () =>
    readFileSync(log, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return {
    handle,
    addWorker,
    runs,
    ran: () => runs().map(({ callId }) => callId),
    async killWorkerOf(id) {
      const { pid } = await until(() => runs().find(({ callId }) => callId === id));
      await kill(workers.find((worker) => worker.pid === pid));
    },
    pending: (count) => until(async () => (await handle.query("pending")).length === count),
  };
}

const resultsOf = ({ history }) =>
  Object.fromEntries(
    history.messages.flatMap(({ results = [] }) => results.map(({ callId, text }) => [callId, text])),
  );

test("a run survives a worker killed during a call, and another killed while an approval waits", async () => {
  const { handle, addWorker, runs, ran, killWorkerOf, pending } = await start(
    [
      [{ id: "a", name: "write" }],
      [{ id: "b", name: "read", args: { hang: true } }],
      [
        { id: "c", name: "write" },
        { id: "d", name: "pay" },
        { id: "e", name: "pay" },
      ],
    ],
    { data: { user: "kim" }, output: { type: "number" } },
  );
  await killWorkerOf("b");
  await pending(2);
  await addWorker();
  await killWorkerOf("c");
  await expect(handle.executeUpdate("answer", { args: [{ z: true }] })).rejects.toThrow();
  await handle.executeUpdate("answer", { args: [{ d: true }] });
  await expect(handle.executeUpdate("answer", { args: [{ d: true }] })).rejects.toThrow();
  await handle.signal("answer", { e: { approved: false, reason: "Too much." } });

  const result = await handle.result();
  // Only the read-only call that was lost has run again.
  expect(ran()).toEqual(["a", "b", "b", "c", "d"]);
  // Both attempts at it had one idempotency key.
  expect(new Set(runs().map(({ id }) => id)).size).toBe(4);
  expect(runs()[0].data).toEqual({ user: "kim" });
  expect(result).toMatchObject({ output: 7, steps: 4, usage: { inputTokens: 4 } });
  expect(resultsOf(result)).toMatchObject({
    b: "read done",
    d: "pay done",
    e: "The call was denied: Too much.",
  });
}, 300_000);

test("a tool that is not marked is never tried again, and the model is told", async () => {
  const { handle, ran, killWorkerOf } = await start([
    [{ id: "a", name: "write", args: { fail: true } }],
    [{ id: "b", name: "read", args: { fail: true } }],
    [{ id: "c", name: "write", args: { hang: true } }],
  ]);
  await killWorkerOf("c");
  expect(resultsOf(await handle.result())).toEqual({
    a: "Tool execution failed",
    b: "read done",
    c: expect.stringContaining("may still have happened"),
  });
  expect(ran()).toEqual(["a", "b", "b", "c"]);
}, 300_000);

test("a history past the limits on payloads and events is carried on in new runs", async () => {
  const ids = Array.from({ length: 24 }, (_, n) => `c${n}`);
  const { handle, ran } = await start(
    ids.map((id) => [{ id, name: "write", args: { size: 99_000 } }]),
    { maxSteps: 25 },
  );
  const result = await handle.result();
  expect([result.steps, ran(), Object.keys(resultsOf(result))]).toEqual([25, ids, ids]);
  expect((await handle.describe()).runId).not.toBe(handle.firstExecutionRunId);
}, 300_000);

test("a refused request, maxSteps and a cancellation each end the workflow", async () => {
  const { handle, pending } = await start([[{ id: "a", name: "pay" }]]);
  const other = (workflowId, turns, more = {}) =>
    client.workflow.execute("agentWorkflow", {
      taskQueue: handle.workflowId,
      workflowId,
      args: [{ prompt: JSON.stringify(turns), ...more }],
    });
  await expect(other("refused", ["refuse"])).rejects.toMatchObject({ cause: { type: "model" } });
  await expect(other("long", [[{ id: "b", name: "read" }]], { maxSteps: 1 })).rejects.toMatchObject({
    cause: { type: "max-steps" },
  });
  await pending(1);
  await handle.cancel();
  await expect(handle.result()).rejects.toThrow(/cancelled/);
}, 300_000);

test("a history that release 0.2.0 recorded replays", () => {
  const replay = [fixture("replay.js"), bundle, fixture("history-0.2.0.json")];
  expect(() => execFileSync(process.execPath, replay, { stdio: "pipe" })).not.toThrow();
}, 300_000);

test("a failing model is tried for over a day, and no sooner than it asks", async () => {
  const { handle } = await start(["busy"]);
  const waiting = await until(async () => {
    const [activity] = (await handle.describe()).raw.pendingActivities;
    return activity.lastFailure && activity;
  });
  const { events } = await handle.fetchHistory();
  const { retryPolicy } = events.map((event) => event.activityTaskScheduledEventAttributes).find(Boolean);
  expect(Number(waiting.scheduledTime.seconds) - Date.now() / 1000).toBeGreaterThan(450);
  expect(retryPolicy.maximumAttempts * Number(retryPolicy.maximumInterval.seconds)).toBeGreaterThan(86_400);
}, 300_000);

test("a tool hears of a cancellation long before the worker would send its next heartbeat", async () => {
  const { handle, ran } = await start([[{ id: "a", name: "write", args: { hang: true } }]], {
    heartbeatTimeoutMs: 600_000,
  });
  await until(() => ran().length > 0);
  await sleep(3000);
  await handle.cancel();
  await until(() => ran().includes("aborted"));
  await expect(handle.result()).rejects.toThrow(/cancelled/);
}, 300_000);

test("media, instructions, data and the answer all count against Temporal's limits", async () => {
  const shot = (id) => [{ id, name: "write", args: { picture: 800_000 } }];
  const { handle } = await start([[{ id: "a", name: "write", args: { size: 5000 } }], shot("b"), shot("c")]);
  expect(resultsOf(await handle.result())).toEqual({
    a: "x".repeat(5000),
    b: expect.stringContaining("media were left out"),
    c: "[image: image/png]",
  });

  let count = 0;
  const other = (turns, more) =>
    client.workflow.execute("agentWorkflow", {
      taskQueue: handle.workflowId,
      workflowId: `large${++count}`,
      args: [{ prompt: JSON.stringify(turns), ...more }],
    });
  const calls = Array.from({ length: 8 }, (_, n) => ({ id: `d${n}`, name: "read", args: { size: 99_000 } }));
  expect((await other([calls], { data: "d".repeat(700_000), instructions: "i".repeat(600_000) })).text).toBe(
    "7",
  );
  const long = await other([{ text: 1_200_000 }]);
  expect([long.text.length, long.isHistoryLost]).toEqual([1_200_000, true]);
  await expect(other([{ text: 2_500_000 }])).rejects.toMatchObject({ cause: { type: "model" } });
}, 300_000);
