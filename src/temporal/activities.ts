import { ApplicationFailure, Context } from "@temporalio/activity";
import type { Model } from "../agent/model.js";
import type { AgentOptions } from "../agent/options.js";
import { TOOL_TIMEOUT_MS } from "../agent/run-plan.js";
import { checkPolicy } from "../call/check-policy.js";
import { observe } from "../call/instrument.js";
import type { Policy } from "../call/policy.js";
import type { ToolResult } from "../call/tool-result.js";
import { checkPeer } from "../peers/check-peer.js";
import type { OwnBox } from "../toolbox/own-box.js";
import { isToolSource, toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";
import {
  MAX_PAYLOAD_BYTES,
  payloadBytes,
  TOOL_ATTEMPTS,
  type AgentActivities,
  type ModelOutcome,
  type ToolOutcome,
} from "./contract.js";
import { withHeartbeat } from "./heartbeat.js";
import { modelFailure } from "./model-failure.js";

const DEFAULTS = { timeoutMs: TOOL_TIMEOUT_MS, approve: () => "later" as const };

/** What a worker runs agents with. If no level has an approver, a call that needs approval waits for an answer. */
export interface AgentActivityOptions extends Policy, Pick<AgentOptions, "instrumentRequest"> {
  readonly model: Model;
  /** The tools, or a function that chooses them for a workflow's `data`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a user name the type of their own data
  readonly tools: ToolSource | ((data: any) => ToolSource | Promise<ToolSource>);
}

/** The activities that `agentWorkflow` needs, for the `activities` of a Temporal worker. */
export function agentActivities(options: AgentActivityOptions): AgentActivities {
  checkPeer("toolcrib/temporal", "@temporalio/activity");
  const { model, tools, instrumentRequest } = options;
  if (typeof model?.generate !== "function")
    throw new TypeError("agentActivities({ model, tools }) needs a model.");
  const policy = checkPolicy(options, "agentActivities", ["model", "tools", "instrumentRequest"]);
  const shared =
    typeof tools === "function" && !isToolSource(tools.prototype) ? undefined : toOwnBox(tools as ToolSource);
  const boxFor = async (data: unknown): Promise<OwnBox> =>
    shared ?? toOwnBox(await (tools as (data: unknown) => Promise<ToolSource>)(data));

  return {
    toolcribAskModel: ({ data, ...task }) =>
      withHeartbeat(async (signal) => {
        const request = { ...task, tools: (await boxFor(data)).definitions(), signal };
        const response = await observe(instrumentRequest, { model, request }, () =>
          model.generate(request),
        ).catch((error: unknown) => {
          signal.throwIfAborted();
          throw modelFailure(error, Context.current().info.attempt);
        });
        const called = new Set(response.message.calls.map((call) => call.name));
        const repeatable = request.tools
          .filter(
            ({ name, annotations }) => called.has(name) && (annotations?.idempotent || annotations?.readOnly),
          )
          .map(({ name }) => name);
        return withinPayload({ response, repeatable });
      }),

    toolcribCallTool: (task) =>
      withHeartbeat(async (signal) => {
        const { callId, data, isRepeatable, ...start } = task;
        const options = { ...policy, callId, data, signal };
        const result = await (await boxFor(data)).start({ ...start, options, defaults: DEFAULTS });
        // The workflow was cancelled, or the worker is shutting down.
        if (!result.ok) signal.throwIfAborted();
        const mayPass = !result.ok && (result.error.kind === "execution" || result.error.kind === "timeout");
        if (mayPass && isRepeatable && Context.current().info.attempt < TOOL_ATTEMPTS)
          throw ApplicationFailure.retryable(result.text, result.error.kind);
        return toOutcome(result);
      }),
  };
}

/** Temporal would refuse a larger outcome, and then have the model asked again. */
function withinPayload(outcome: ModelOutcome): ModelOutcome {
  if (payloadBytes(outcome) <= MAX_PAYLOAD_BYTES) return outcome;
  // The provider's own form of the turn repeats its text and its calls.
  const { native: _, ...message } = outcome.response.message;
  const plain = { ...outcome, response: { ...outcome.response, message } };
  if (payloadBytes(plain) <= MAX_PAYLOAD_BYTES) return plain;
  const problem = `The model's reply is above ${MAX_PAYLOAD_BYTES} bytes, which is more than Temporal can carry.`;
  throw ApplicationFailure.nonRetryable(`${problem} Limit its output tokens.`, "model");
}

function toOutcome(result: ToolResult): ToolOutcome {
  const { text } = result;
  const outcome: ToolOutcome = result.ok
    ? { ok: true, text, content: result.content }
    : { ok: false, text, kind: result.error.kind, pending: result.error.pending };
  if (payloadBytes(outcome) <= MAX_PAYLOAD_BYTES) return outcome;
  // Temporal would refuse it, and a call that ran would look like one that failed.
  const start = text.slice(0, MAX_PAYLOAD_BYTES / 8);
  if (result.ok)
    return {
      ok: true,
      text: `${start}\n[The result was too large to store. Its media and any further text were left out.]`,
    };
  if (!result.error.pending) return { ok: false, kind: result.error.kind, text: start };
  return {
    ok: false,
    kind: "invalid-arguments",
    text: "The arguments are too large to wait for approval. Send less at a time.",
  };
}
