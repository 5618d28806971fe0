import type { CallStart } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import type { Policy } from "../call/policy.js";
import { uniqueId } from "../call/unique-id.js";
import type { OwnBox } from "../toolbox/own-box.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import { demandOf, withDemand } from "./approval-demand.js";
import { emitTo, type AgentEvent, type Emit } from "./events.js";
import type { ApprovalDemand, Model } from "./model.js";
import type { AgentOptions, RunOptions } from "./options.js";
import { typedAnswer, type TypedAnswer } from "./typed-answer.js";

const MAX_STEPS = 20;
const OUTPUT_RETRIES = 2;
/** How long a tool may run, unless a policy or the tool says otherwise. */
export const TOOL_TIMEOUT_MS = 300_000;

type Inherited =
  "prepareStep" | "instrumentRun" | "instrumentRequest" | "concurrency" | "claim" | "signal" | "data";

/** Everything that one run needs, with the agent's settings and the run's already merged. */
export interface RunPlan extends Pick<RunOptions, Inherited> {
  readonly id: string;
  readonly model: Model;
  readonly instructions: string | undefined;
  readonly tools: OwnBox;
  /** The box for tools that replace the agent's. */
  readonly boxOf: (source: ToolSource) => OwnBox;
  /** What each call starts with. */
  readonly calls: Partial<CallStart>;
  readonly demand: ApprovalDemand | undefined;
  /** How many agents this run is inside of. */
  readonly nesting: number;
  /** Goes before the id of each call, so that those of a sub-agent differ from its caller's. */
  readonly callIdPrefix: string;
  readonly maxSteps: number;
  readonly answer: TypedAnswer | undefined;
  /** How that answer is parsed. */
  readonly parsing: Pick<Policy, "repair" | "limits">;
  readonly outputRetries: number;
  readonly stream: boolean;
  readonly emit: Emit;
}

/** A run as a sub-agent in one of its calls knows it. */
export interface OuterRun {
  readonly plan: RunPlan;
  onEvent(event: AgentEvent): void;
}

/** Merges a run's options over its agent's, and fills in the defaults. `demand` is that of the run that it resumes. */
export function planRun(
  agent: AgentOptions,
  agentTools: OwnBox,
  run: RunOptions,
  demand?: ApprovalDemand,
): RunPlan {
  const listeners = [agent.onEvent, run.onEvent].filter((listener) => listener !== undefined);
  const policies = withDemand([checkPolicy(run, "run") ?? {}, checkPolicy(agent, "Agent") ?? {}], demand);
  const boxOf = (source: ToolSource): OwnBox => new ToolBoxSet([source], { onDuplicate: agent.onDuplicate });
  return {
    id: `run_${uniqueId()}`,
    model: run.model ?? agent.model,
    instructions: run.instructions ?? agent.instructions,
    tools: run.tools === undefined ? agentTools : boxOf(run.tools),
    boxOf,
    calls: { policies, defaults: { timeoutMs: TOOL_TIMEOUT_MS } },
    demand: demandOf(policies),
    nesting: 0,
    callIdPrefix: "",
    signal: run.signal,
    data: run.data === undefined ? agent.data : run.data,
    concurrency: run.concurrency ?? agent.concurrency,
    claim: run.claim ?? agent.claim,
    maxSteps: run.maxSteps ?? agent.maxSteps ?? MAX_STEPS,
    answer: run.output === undefined ? undefined : typedAnswer(run.output),
    parsing: { repair: run.repair ?? agent.repair, limits: { ...agent.limits, ...run.limits } },
    outputRetries: run.outputRetries ?? agent.outputRetries ?? OUTPUT_RETRIES,
    stream: run.stream ?? agent.stream ?? listeners.length > 0,
    emit: emitTo(listeners),
    prepareStep: run.prepareStep ?? agent.prepareStep,
    instrumentRun: run.instrumentRun ?? agent.instrumentRun,
    instrumentRequest: run.instrumentRequest ?? agent.instrumentRequest,
  };
}
