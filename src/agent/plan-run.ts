import { withDefaultTimeout } from "../call/call-options.js";
import { withPolicy } from "../call/merge-policy.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { emitTo } from "./events.js";
import type { AgentOptions, RunOptions } from "./options.js";
import type { RunPlan } from "./run.js";
import { typedAnswer } from "./typed-answer.js";

const MAX_STEPS = 20;
const OUTPUT_RETRIES = 2;
const TOOL_TIMEOUT_MS = 300_000;

/** Merges a run's options over its agent's, and fills in the defaults. */
export function planRun(agent: AgentOptions, agentTools: ToolBox, run: RunOptions): RunPlan {
  const answer = run.output === undefined ? undefined : typedAnswer(run.output);
  const instructions = [run.instructions ?? agent.instructions, answer?.instructions];
  const listeners = [agent.onEvent, run.onEvent].filter((listener) => listener !== undefined);
  const call = { signal: run.signal, data: run.data === undefined ? agent.data : run.data };
  return {
    model: run.model ?? agent.model,
    instructions: instructions.filter(Boolean).join("\n\n") || undefined,
    tools:
      run.tools === undefined ? agentTools : new ToolBoxSet([run.tools], { onDuplicate: agent.onDuplicate }),
    callOptions: {
      ...withDefaultTimeout(withPolicy(withPolicy(call, run), agent), TOOL_TIMEOUT_MS),
      concurrency: run.concurrency ?? agent.concurrency,
    },
    maxSteps: run.maxSteps ?? agent.maxSteps ?? MAX_STEPS,
    answer,
    outputRetries: run.outputRetries ?? agent.outputRetries ?? OUTPUT_RETRIES,
    stream: run.stream ?? agent.stream ?? listeners.length > 0,
    emit: emitTo(listeners),
  };
}
