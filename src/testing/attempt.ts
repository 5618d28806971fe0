import { AgentError } from "../agent/agent-error.js";
import type { Agent } from "../agent/agent.js";
import type { Usage } from "../agent/model.js";
import type { RunOptions } from "../agent/options.js";
import { toUserMessage, type Prompt } from "../agent/prompt.js";
import type { HistorySource } from "../agent/saved-history.js";
import type { Repair } from "../arguments/issue.js";
import type { Middleware, Policy } from "../call/policy.js";
import { isToolResult, ToolResult } from "../call/tool-result.js";
import { copyJson } from "../json/json.js";
import { isBuiltIn } from "../toolbox/built-in.js";
import { compareCalls, type ExpectedCall, type MadeCall } from "./compare-calls.js";

const DEFAULT_RESULT = "The call succeeded.";

/** By tool name, what the model gets from a tool that does not run: a value, or a function of the arguments. */
type Results = Readonly<
  Record<string, ((args: Record<string, unknown>) => unknown) | NonNullable<unknown> | null>
>;

/** A prompt, and the calls that it should lead to. */
export interface EvaluationCase {
  /** What reports call it. The default is the prompt's text. */
  readonly name?: string | undefined;
  readonly prompt: Prompt;
  /** All the calls that the model should make. An empty array means that it should make none. */
  readonly calls: readonly ExpectedCall[];
  /** Whether they must come in this order. */
  readonly ordered?: boolean | undefined;
  /** These win over the evaluation's `results`, and over `run`. */
  readonly results?: Results | undefined;
  /** The conversation before the prompt. */
  readonly history?: HistorySource | undefined;
}

/** The settings of `evaluate` that decide how one attempt goes. */
export interface AttemptSettings {
  /** The tools that really run, or `true` for all. By default none does. */
  readonly run?: boolean | readonly string[] | undefined;
  /** What the model gets from tools that do not run. These win over `run`. */
  readonly results?: Results | undefined;
  /** Tools that the model may call without being expected to, such as lookups. */
  readonly ignore?: readonly string[] | undefined;
  /** Ends an attempt once it has as many calls as expected. That saves requests, and misses any later call. */
  readonly stopEarly?: boolean | undefined;
  /** Ends the evaluation, which then rejects. */
  readonly signal?: AbortSignal | undefined;
}

/** One run of one case. It is plain JSON. */
export interface Attempt {
  /** The case's name. */
  readonly name: string;
  /** Whether the model made the expected calls and no other, and the run did not fail. */
  readonly passed: boolean;
  /** What went wrong, in words. */
  readonly problems: readonly string[];
  /** The calls with valid arguments, in order. */
  readonly calls: readonly MadeCall[];
  readonly expectedCalls: number;
  readonly rightCalls: number;
  /** How many calls were not expected, and would have reached their tool. */
  readonly wrongCalls: number;
  /** What was changed to make arguments valid. */
  readonly repairs: readonly Repair[];
  /** The calls that were refused for their name or arguments, and what the model was told. */
  readonly refusals: readonly { readonly name: string; readonly input: unknown; readonly text: string }[];
  /** The model's last words. */
  readonly text: string;
  /** Why the run ended without an answer. */
  readonly error?: Pick<AgentError, "kind" | "message">;
  readonly steps: number;
  readonly usage: Usage;
}

/** Runs one case in `agent`, which must be new. */
export async function attempt(
  agent: Agent,
  given: EvaluationCase,
  { run = false, results, ignore = [], stopEarly, signal }: AttemptSettings,
  stream: boolean,
): Promise<Attempt> {
  const { calls, repairs, refusals, policy } = watchCalls(run, { ...results, ...given.results });
  const isIgnored = ({ name }: MadeCall): boolean =>
    ignore.includes(name) && !given.calls.some((expected) => expected.name === name);
  const counted = (): MadeCall[] => calls.filter((call) => !isIgnored(call));
  const early = new AbortController();
  const options: RunOptions = {
    ...policy,
    stream,
    signal: signal ? AbortSignal.any([signal, early.signal]) : early.signal,
    onEvent({ type }) {
      if (stopEarly && type === "step-end" && counted().length >= (given.calls.length || 1)) early.abort();
    },
  };
  if (given.history !== undefined) agent.loadHistory(given.history);
  const outcome = await agent.run(given.prompt, options).catch((thrown: unknown) => {
    if (thrown instanceof AgentError) return thrown;
    throw thrown;
  });
  signal?.throwIfAborted();

  const hasFailed = outcome instanceof AgentError && !early.signal.aborted;
  const { problems, ...counts } = compareCalls(given.calls, counted(), given.ordered ?? false);
  if (hasFailed) problems.unshift(outcome.message);
  return {
    name: given.name ?? toUserMessage(given.prompt).text,
    passed: problems.length === 0,
    problems,
    calls,
    ...counts,
    repairs,
    refusals,
    text: outcome.steps.at(-1)?.text ?? "",
    ...(hasFailed && { error: { kind: outcome.kind, message: outcome.message } }),
    steps: outcome.steps.length,
    usage: outcome.usage,
  };
}

/** A run's policy is the outermost, so where this one answers, no other middleware and no approver is reached. */
function watchCalls(run: boolean | readonly string[], results: Results) {
  const calls: MadeCall[] = [];
  const repairs: Repair[] = [];
  const refusals: Attempt["refusals"][number][] = [];

  const standIn: Middleware = async ({ name, args, definition }, next) => {
    if (isBuiltIn(definition)) return next();
    calls.push({ name, args: copyJson(args) });
    const hasResult = Object.hasOwn(results, name);
    if (!hasResult && (typeof run === "boolean" ? run : run.includes(name))) return next();
    const result = hasResult ? results[name] : DEFAULT_RESULT;
    const value: unknown = typeof result === "function" ? await result(args) : result;
    return isToolResult(value) ? value : ToolResult.success(name, value);
  };
  const policy: Policy = {
    middleware: [standIn],
    async instrument({ name, input }, start) {
      const result = await start();
      if (result.ok) repairs.push(...result.repairs);
      else if (["not-found", "invalid-arguments"].includes(result.error.kind))
        refusals.push({ name, input, text: result.text });
    },
  };
  return { calls, repairs, refusals, policy };
}
