// The entry point `toolcrib/temporal/workflow`. It runs in Temporal's workflow sandbox.
import { ApplicationFailure, continueAsNew, isCancellation, workflowInfo } from "@temporalio/workflow";
import { checkCount } from "../agent/check-count.js";
import { AgentError } from "../agent/agent-error.js";
import { Agent } from "../agent/agent.js";
import type { Message, Usage } from "../agent/model.js";
import type { Prompt } from "../agent/prompt.js";
import { toSavedHistory, type SavedHistory } from "../agent/saved-history.js";
import { addUsage, NO_USAGE } from "../agent/usage.js";
import { messageOf } from "../call/tool-error.js";
import type { JsonSchema } from "../json/json.js";
import { shorten } from "../json/shorten.js";
import { ApprovalInbox } from "./approval-inbox.js";
import { MAX_PAYLOAD_BYTES, payloadBytes } from "./contract.js";
import { fitPayload, tooLarge } from "./fit-payload.js";
import { WorkerProxy } from "./worker-proxy.js";

export { answerSignal, answerUpdate, pendingQuery } from "./approval-inbox.js";

const MAX_STEPS = 20;
const CONCURRENCY = 8;
/** The calls that start together go in one gRPC message of at most 4 MB, each with a copy of `data`. */
const MAX_DATA_BYTES_AT_ONCE = 2_000_000;
const PREVIEW_CHARS = 10_000;
/** Thrown between two steps, to leave the agent's loop. */
const HISTORY_IS_FULL = new Error("The workflow continues as new.");

/** The argument of `agentWorkflow`. All of it must be JSON. */
export interface AgentWorkflowInput {
  /** Leave it out to go on with a `history` that ends in tool results. */
  readonly prompt?: Prompt | undefined;
  readonly instructions?: string | undefined;
  readonly history?: SavedHistory | undefined;
  /** What tools get as `context.data`. Temporal stores it, so pass an id and not a credential. */
  readonly data?: unknown;
  /** A JSON Schema that the answer must fit. */
  readonly output?: JsonSchema | undefined;
  /** How many turns the model may take in all. The default is 20. */
  readonly maxSteps?: number | undefined;
  /** How many calls of one turn may run at once. The default is 8. */
  readonly concurrency?: number | undefined;
  /** How often a request to the model is tried. The default is 1,500, which outlasts an outage of a day. */
  readonly maxModelAttempts?: number | undefined;
  /** Past this, old tool results are shortened. The default is what fits a payload. */
  readonly maxHistoryChars?: number | undefined;
  /** How long a worker may be silent before its activity counts as lost. The default is 30,000. */
  readonly heartbeatTimeoutMs?: number | undefined;
  /**
   * What the earlier runs of this workflow have used.
   * @internal
   */
  readonly carried?: { readonly steps: number; readonly usage: Usage };
}

/** What `agentWorkflow` ends with. */
export interface AgentWorkflowResult {
  readonly text: string;
  readonly output?: unknown;
  /** How many turns the model took. */
  readonly steps: number;
  readonly usage: Usage;
  /** For the next prompt's workflow. */
  readonly history: SavedHistory;
  /** Set if the conversation did not fit beside the answer. `history` then holds only the start of the answer. */
  readonly isHistoryLost?: true;
}

/** Runs an agent until it answers. Export it from your workflows file, and give the worker `agentActivities`. */
export async function agentWorkflow(input: AgentWorkflowInput): Promise<AgentWorkflowResult> {
  const outcome = await runAgent(input).catch((error: unknown) => {
    const reason = error instanceof AgentError ? error.cause : error;
    if (isCancellation(reason)) throw reason;
    // Temporal would retry any other error for ever, as a fault in the workflow's code.
    const [type, cause] = error instanceof AgentError ? [error.kind, error.cause] : ["invalid-input"];
    throw ApplicationFailure.create({
      message: messageOf(error),
      type,
      cause: cause as Error | undefined,
      nonRetryable: true,
    });
  });
  return "text" in outcome ? outcome : continueAsNew(outcome);
}

/** Gives the result, or the input to go on with once Temporal's event history is long. */
async function runAgent(input: AgentWorkflowInput): Promise<AgentWorkflowResult | AgentWorkflowInput> {
  const { prompt, instructions, history, output, concurrency = CONCURRENCY, maxSteps = MAX_STEPS } = input;
  checkCount("maxModelAttempts", input.maxModelAttempts ?? 1, 1);
  const callsThatFit = Math.floor(MAX_DATA_BYTES_AT_ONCE / payloadBytes([input.data]));
  let { steps, usage } = input.carried ?? { steps: 0, usage: NO_USAGE };
  let endsInResults = false;
  const inbox = new ApprovalInbox();
  const remote = new WorkerProxy(input);
  const agent = new Agent({
    model: remote,
    tools: remote,
    instructions,
    history,
    concurrency: Math.min(concurrency, Math.max(callsThatFit, 1)),
    maxSteps,
    // Temporal delivers each answer once, and a replay must be able to use it again.
    claim: () => true,
    onEvent(event) {
      if (event.type === "usage") [steps, usage] = [steps + 1, addUsage(usage, event.usage)];
      if (event.type === "step-end") endsInResults = event.step.calls.length > 0;
    },
    prepareStep() {
      // The agent's own count starts again with each resume.
      if (steps >= maxSteps)
        throw new AgentError("max-steps", `The model gave no answer within maxSteps (${maxSteps}).`);
      if (endsInResults && workflowInfo().continueAsNewSuggested) throw HISTORY_IS_FULL;
    },
  });

  try {
    let result = await (prompt === undefined ? agent.resume({}, { output }) : agent.run(prompt, { output }));
    while (result.pending.length > 0)
      result = await agent.resume(await inbox.answersFor(result.pending), { output });
    return withHistory({ text: result.text, output: result.output, steps, usage }, agent.history, input);
  } catch (error) {
    if (!(error instanceof AgentError) || error.kind !== "prepare-step") throw error;
    if (error.cause !== HISTORY_IS_FULL) throw error.cause;
    const rest = { ...input, prompt: undefined, history: undefined, carried: { steps, usage } };
    const messages = fitPayload(agent.history, rest, input.maxHistoryChars);
    if (!messages) throw tooLarge();
    return { ...rest, history: toSavedHistory(messages) };
  }
}

/** The result as one payload. The answer comes first, and the history gets the room that is left. */
function withHistory(
  answer: Omit<AgentWorkflowResult, "history">,
  all: readonly Message[],
  { maxHistoryChars }: AgentWorkflowInput,
): AgentWorkflowResult {
  const messages = fitPayload(all, answer, maxHistoryChars);
  if (messages) return { ...answer, history: toSavedHistory(messages) };
  const preview = shorten(answer.text, PREVIEW_CHARS);
  const history = toSavedHistory([
    { role: "user", text: "[The conversation so far was too large to keep.]" },
    { role: "assistant", text: preview, calls: [] },
  ]);
  // Beside `output`, the text only repeats it.
  const isTwice = answer.output !== undefined && payloadBytes(answer) > MAX_PAYLOAD_BYTES;
  return { ...answer, ...(isTwice && { text: preview }), history, isHistoryLost: true };
}
