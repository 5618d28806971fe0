// An agent as a tool. Its calls are inner calls of the call to it, and its pause is saved inside its caller's.
import type { Call, ExecutableTool, StoredAnswer } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import { reportFailure } from "../call/failures.js";
import { LLMError } from "../call/llm-error.js";
import { failed, type ToolFailure } from "../call/tool-result.js";
import type { ToolContext, ToolOptions } from "../call/tool-settings.js";
import { copyJson } from "../json/json.js";
import { boxOfTool, type ToolHandle } from "../toolbox/define-tool.js";
import { FixedBox } from "../toolbox/fixed-box.js";
import { InnerBox, insideOf } from "../toolbox/inner-box.js";
import { TOOLBOX, type OwnBox } from "../toolbox/own-box.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import { checkToolOptions } from "../toolbox/tool-options.js";
import type { Tool } from "../toolbox/tool.js";
import { AgentError } from "./agent-error.js";
import type { Message, PendingRecord } from "./model.js";
import type { AgentOptions } from "./options.js";
import type { AnswerMap } from "./resume-calls.js";
import { planRun, type OuterRun, type RunPlan } from "./run-plan.js";
import { Run, watchRun } from "./run.js";
import type { PendingCall } from "./step.js";
import { Transcript } from "./transcript.js";
import { WorkDone } from "./work-done.js";

/** How many sub-agents may be inside each other. An agent can have itself as a tool. */
const MAX_NESTING = 5;

const parameters = {
  type: "object",
  properties: {
    prompt: {
      type: "string",
      pattern: "\\S",
      description: "The whole task. The agent knows nothing of this conversation.",
    },
  },
  required: ["prompt"],
  additionalProperties: false,
};

/** The settings of `agent.asTool`: those of any tool. */
export interface SubAgentOptions extends ToolOptions<
  [args: { prompt: string }, context: ToolContext],
  string
> {
  readonly name: string;
  /** Tells the calling model what this agent can do. */
  readonly description: string;
}

/** The answer that the call to a paused sub-agent is resumed with. */
interface SubAgentAnswer extends StoredAnswer {
  readonly subAgent?: PendingRecord["subAgent"] & { readonly answers: AnswerMap };
}

/** Middleware that retries must not use the same answers again. */
const resumed = /* @__PURE__ */ new WeakSet<object>();

/** The tool for `agent.asTool`. */
export function subAgentTool(
  agent: AgentOptions,
  tools: OwnBox,
  options: SubAgentOptions,
): ToolHandle<string> {
  checkToolOptions(options as ToolOptions, "asTool");
  const { name } = options;
  const plain = boxOfTool({ ...options, parameters, execute() {} } as Tool).resolveTool(name)
    ?.tool as ExecutableTool;
  const invoke: ExecutableTool["invoke"] = ([args], call, { signal }) =>
    runSubAgent(agent, tools, (args as { prompt: string }).prompt, call, signal);
  const box = new FixedBox(`the agent \`${name}\``, [{ ...plain, invoke }]);
  const handle = {
    name,
    definition: plain.definition,
    call: (args, callOptions) => box.call(name, args, callOptions),
  } as ToolHandle<string>;
  // Not enumerable: `{ ...handle, needsApproval: true }` must be refused, not run without its new option.
  return Object.defineProperty(handle, TOOLBOX, { value: () => box });
}

async function runSubAgent(
  agent: AgentOptions,
  tools: OwnBox,
  prompt: string,
  call: Call,
  signal: AbortSignal,
): Promise<string | ToolFailure> {
  const outer = call.agentRun as OuterRun | undefined;
  const { subAgent } = (call.answer ?? {}) as SubAgentAnswer;
  const paused = subAgent?.uniqueId === call.id ? subAgent : undefined;
  if (paused && resumed.has(paused))
    throw new LLMError("The agent has gone on once already, and cannot be tried again.");
  if (paused) resumed.add(paused);

  const messages: Message[] = copyJson([...(paused?.messages ?? [])]);
  const work = new WorkDone(messages);
  call.describeWork = () => work.describe();
  const plan = planInside(agent, tools, call, signal, (event) => {
    work.note(event);
    outer?.onEvent(event);
  });
  if (plan.nesting > MAX_NESTING)
    throw new LLMError(`Agents can be nested only ${MAX_NESTING} deep. Do this task yourself.`);

  const run = new Run(plan, new Transcript(messages));
  try {
    const { text, pending } = await watchRun(plan, () =>
      paused ? run.resume(paused.answers) : run.answer({ role: "user", text: prompt }),
    );
    const [first] = pending;
    return first ? pausedAt(first, call, messages, work) : text;
  } catch (cause) {
    // The dispatcher has answered an abort or a timeout already.
    if (!(cause instanceof AgentError) || signal.aborted) throw cause;
    const detail = call.options.exposeErrors ? cause.message : cause.kind;
    const text = `The agent gave no answer (${detail}). ${work.describe()}`;
    return reportFailure(failed(call.name, "execution", text, { cause }), call.options);
  }
}

/** The plan of a run whose calls go down the levels of `call`, and then through the agent's own policy. */
function planInside(
  agent: AgentOptions,
  tools: OwnBox,
  call: Call,
  signal: AbortSignal,
  onEvent: OuterRun["onEvent"],
): RunPlan {
  const outer = (call.agentRun as OuterRun | undefined)?.plan;
  const own = planRun(agent, tools, {
    signal,
    onEvent,
    data: call.givenData,
    stream: agent.stream ?? (agent.onEvent !== undefined || outer?.stream === true),
    instrumentRun: agent.instrumentRun ?? outer?.instrumentRun,
    instrumentRequest: agent.instrumentRequest ?? outer?.instrumentRequest,
    // The outermost run has claimed the answers.
    claim: () => true,
  });
  const policy = { ...checkPolicy(agent, "Agent"), onDuplicate: agent.onDuplicate };
  const boxOf = (source: ToolSource): OwnBox => new InnerBox(new ToolBoxSet([source], policy), call);
  return {
    ...own,
    tools: boxOf(tools),
    boxOf,
    calls: { ...insideOf(call), defaults: { ...own.calls.defaults, ...call.defaults } },
    nesting: (outer?.nesting ?? 0) + 1,
    callIdPrefix: `${call.options.callId ?? call.id}/`,
  };
}

/** Only an agent's history can hold the conversation. An MCP client, for one, would be sent all of it. */
function pausedAt({ name, args }: PendingCall, call: Call, messages: Message[], work: WorkDone): ToolFailure {
  if (!call.agentRun) {
    const text = `The agent stopped, because its call to ${name} needs an approval that cannot be waited for here.`;
    return failed(call.name, "pending", `${text} ${work.describe()}`);
  }
  const pending: PendingRecord = {
    name,
    args,
    depth: call.depth + 1,
    subAgent: { uniqueId: call.id, messages },
  };
  return failed(call.name, "pending", `The agent's call to ${name} waits for approval. ${work.describe()}`, {
    pending,
  });
}
