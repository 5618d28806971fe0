import { checkCount } from "../agent/check-count.js";
import { Agent } from "../agent/agent.js";
import type { AgentOptions } from "../agent/options.js";
import { toUserMessage } from "../agent/prompt.js";
import { checkPolicy } from "../call/check-policy.js";
import { isObject } from "../json/json.js";
import { checkOptionKeys } from "../json/option-keys.js";
import { isBuiltIn } from "../toolbox/built-in.js";
import { attempt, type Attempt, type AttemptSettings, type EvaluationCase } from "./attempt.js";
import { progressLine, toEvaluation, type Evaluation } from "./evaluation.js";

const MAX_STEPS = 8;
const OPTIONS = [
  ...["cases", "repeat", "parallel", "onProgress", "run", "results", "ignore", "stopEarly", "signal"],
  ...["model", "tools", "instructions", "history", "maxSteps", "concurrency", "data", "prepareStep"],
  ...["onEvent", "stream", "onDuplicate", "outputRetries", "claim"],
];

/** How far an evaluation has come. */
export interface EvaluationProgress {
  readonly done: number;
  readonly total: number;
  /** The attempt that has just ended. */
  readonly attempt: Attempt;
}

/** The settings of `evaluate`. Those that it shares with `Agent` go to a new agent for each attempt. */
export interface EvaluateOptions extends AgentOptions, AttemptSettings {
  readonly cases: readonly EvaluationCase[];
  /** How often each case is tried. The default is 1. */
  readonly repeat?: number | undefined;
  /** How many attempts run at once. The default is 1. */
  readonly parallel?: number | undefined;
  /** Called after each attempt. The default writes a line to standard error. */
  readonly onProgress?: ((progress: EvaluationProgress) => void) | undefined;
}

/**
 * Gives each case's prompt to a model, and compares its calls with the expected ones. No tool runs, unless `run`
 * names it.
 *
 * @example
 * const cases = [{ prompt: "Is it raining in Oslo?", calls: [{ name: "forecast", args: { city: "Oslo" } }] }];
 * const { failures, table } = await evaluate({ model, tools: new Weather(), cases, repeat: 5 });
 */
export async function evaluate(options: EvaluateOptions): Promise<Evaluation> {
  const { cases, repeat = 1, parallel = 1, onProgress = showProgress, ...others } = options;
  const { run, results, ignore, stopEarly, signal, ...agentOptions } = others;
  checkOptions(options, agentOptions);
  const newAgent = (): Agent => new Agent({ ...agentOptions, maxSteps: options.maxSteps ?? MAX_STEPS });
  const stop = new AbortController();
  const anySignal = signal ? AbortSignal.any([signal, stop.signal]) : stop.signal;
  const settings = { run, results, ignore, stopEarly, signal: anySignal };

  const attempts = cases.map((given) => ({ given, runs: new Array<Attempt>(repeat) }));
  const total = cases.length * repeat;
  // The workers share this one iterator.
  const queue = attempts
    .flatMap((each) => Array.from(each.runs.keys(), (round) => ({ ...each, round })))
    .values();
  let done = 0;
  async function work(): Promise<void> {
    for (const { given, runs, round } of queue) {
      const ended = await attempt(newAgent(), given, settings, options.stream ?? false);
      runs[round] = ended;
      onProgress({ done: ++done, total, attempt: ended });
    }
  }
  // If one worker throws, the others must not go on spending tokens.
  await Promise.all(Array.from({ length: Math.min(parallel, total) }, work)).finally(() => stop.abort());
  return toEvaluation(attempts.map(({ runs }) => runs));
}

function showProgress({ done, total, attempt }: EvaluationProgress): void {
  // Test runners hold back or decorate what goes through `console`.
  process.stderr.write(`[${done}/${total}] ${progressLine(attempt)}\n`);
}

/** A mistake in a case should cost no tokens, and must not make a test that passes for the wrong reason. */
function checkOptions(options: EvaluateOptions, agentOptions: AgentOptions): void {
  checkPolicy(options, "evaluate", OPTIONS);
  const { cases, run = false, results = {}, ignore = [] } = options;
  if (!Array.isArray(cases as unknown) || cases.length === 0)
    throw new TypeError("evaluate: `cases` must be an array of at least one { prompt, calls }.");
  checkCount("repeat", options.repeat, 1);
  checkCount("parallel", options.parallel, 1);
  if (options.repeat === Infinity) throw new TypeError("evaluate: `repeat` must be finite.");
  if (typeof run !== "boolean" && !Array.isArray(run))
    throw new TypeError("evaluate: `run` must be true, or an array of tool names.");
  if (!Array.isArray(ignore)) throw new TypeError("evaluate: `ignore` must be an array of tool names.");

  const named = [typeof run === "boolean" ? [] : run, ignore, Object.keys(results), cases.flatMap(checkCase)];
  const tools = new Agent(agentOptions).tools.definitions();
  // Search, code mode and `prepareStep` lead to tools that are not listed.
  if (options.prepareStep || tools.some(isBuiltIn)) return;
  const known = new Set(tools.map(({ name }) => name));
  const unknown = named.flat().find((name) => !known.has(name));
  if (unknown !== undefined) {
    const listed = [...known].join(", ") || "none";
    throw new TypeError(`evaluate: there is no tool "${unknown}". The tools are: ${listed}.`);
  }
}

/** Gives the names of the tools that the case mentions. */
function checkCase(given: EvaluationCase, index: number): string[] {
  const owner = `evaluate: case ${index + 1}`;
  const shape = `${owner} needs \`calls\`, an array of { name, args }. An empty one means that no tool may be called.`;
  if (!isObject(given as unknown)) throw new TypeError(shape);
  checkOptionKeys(given, ["name", "prompt", "calls", "ordered", "results", "history"], owner);
  toUserMessage(given.prompt);
  if (!Array.isArray(given.calls as unknown)) throw new TypeError(shape);
  for (const call of given.calls) {
    if (typeof call?.name !== "string") throw new TypeError(shape);
    checkOptionKeys(call, ["name", "args"], owner);
    if (call.args !== undefined && !isObject(call.args) && typeof call.args !== "function")
      throw new TypeError(`${owner}: \`args\` must be an object or a function.`);
  }
  return [...given.calls.map(({ name }) => name), ...Object.keys(given.results ?? {})];
}
