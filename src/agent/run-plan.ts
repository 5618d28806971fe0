import { withDefaultTimeout } from "../call/call-options.js";
import { withPolicy } from "../call/merge-policy.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { emitTo, type Emit } from "./events.js";
import type { Model } from "./model.js";
import type { AgentOptions, RunOptions } from "./options.js";
import type { RunCallsOptions } from "./run-calls.js";
import { typedAnswer, type TypedAnswer } from "./typed-answer.js";

const MAX_STEPS = 20;
const OUTPUT_RETRIES = 2;
/** How long a tool may run, unless a policy or the tool says otherwise. */
export const TOOL_TIMEOUT_MS = 300_000;

/** Everything that one run needs, with the agent's settings and the run's already merged. */
export interface RunPlan extends Pick<RunOptions, "prepareStep" | "instrumentRun" | "instrumentRequest"> {
  readonly id: string;
  readonly model: Model;
  readonly instructions: string | undefined;
  readonly tools: ToolBox;
  /** The box for tools that replace the agent's. */
  readonly boxOf: (source: ToolSource) => ToolBox;
  readonly callOptions: RunCallsOptions;
  readonly maxSteps: number;
  readonly answer: TypedAnswer | undefined;
  readonly outputRetries: number;
  readonly stream: boolean;
  readonly emit: Emit;
}

/** Merges a run's options over its agent's, and fills in the defaults. */
export function planRun(agent: AgentOptions, agentTools: ToolBox, run: RunOptions): RunPlan {
  const listeners = [agent.onEvent, run.onEvent].filter((listener) => listener !== undefined);
  const call = { signal: run.signal, data: run.data === undefined ? agent.data : run.data };
  const boxOf = (source: ToolSource): ToolBox => new ToolBoxSet([source], { onDuplicate: agent.onDuplicate });
  return {
    // Not from `crypto`, which a workflow's sandbox and an insecure browser page lack. The id is no secret.
    id: `run_${Date.now().toString(36)}${Math.random().toString(36).slice(2)}`,
    model: run.model ?? agent.model,
    instructions: run.instructions ?? agent.instructions,
    tools: run.tools === undefined ? agentTools : boxOf(run.tools),
    boxOf,
    callOptions: {
      ...withDefaultTimeout(withPolicy(withPolicy(call, run), agent), TOOL_TIMEOUT_MS),
      concurrency: run.concurrency ?? agent.concurrency,
    },
    maxSteps: run.maxSteps ?? agent.maxSteps ?? MAX_STEPS,
    answer: run.output === undefined ? undefined : typedAnswer(run.output),
    outputRetries: run.outputRetries ?? agent.outputRetries ?? OUTPUT_RETRIES,
    stream: run.stream ?? agent.stream ?? listeners.length > 0,
    emit: emitTo(listeners),
    prepareStep: run.prepareStep ?? agent.prepareStep,
    instrumentRun: run.instrumentRun ?? agent.instrumentRun,
    instrumentRequest: run.instrumentRequest ?? agent.instrumentRequest,
  };
}
