import { parseSettingsOf } from "../call/call-settings.js";
import { observe } from "../call/instrument.js";
import { messageOf } from "../call/tool-error.js";
import { uniqueId } from "../call/unique-id.js";
import { AgentError } from "./agent-error.js";
import { withDistinctIds } from "./distinct-ids.js";
import type { ModelResponse, UserMessage } from "./model.js";
import { lastResultsOf, pendingCallsOf } from "./pending-calls.js";
import { answeredCalls, claimAnswers, type AnswerMap } from "./resume-calls.js";
import { RunLog } from "./run-log.js";
import type { RunPlan } from "./run-plan.js";
import { runStepCalls } from "./step-calls.js";
import { prepareRequest, sendRequest, type PreparedStep } from "./step-request.js";
import type { RunResult } from "./step.js";
import type { Transcript } from "./transcript.js";

/** How many turns in a row may lose their call before the run fails. */
const MAX_LOST_CALLS = 3;

const BROKEN_TURNS = {
  "cut-off": ["The model's turn was cut off", "Raise its limit on output tokens, or shorten the history."],
  refused: ["The model refused", "Change the prompt, or reset the history."],
  malformed: ["The model's turn was malformed", "Try again, or simplify the tools' parameters."],
} as const;

/** The loop of one run: ask the model, run its calls, and go on until it answers or a call is pending. */
export class Run {
  readonly #plan: RunPlan;
  readonly #transcript: Transcript;
  readonly #log: RunLog;
  #wrongAnswers = 0;
  #lostCalls = 0;

  constructor(plan: RunPlan, transcript: Transcript) {
    this.#plan = plan;
    this.#transcript = transcript;
    this.#log = new RunLog(plan);
  }

  /** Gives the answer to `prompt`, or rejects with an `AgentError`. */
  async answer(prompt: UserMessage): Promise<RunResult<unknown>> {
    this.#start(prompt.text);
    if (this.#plan.answer) await this.#checkSchema();
    this.#transcript.say(prompt);
    return this.#loop(0);
  }

  /** Runs the pending calls that have an answer, and goes on if none is left. */
  async resume(answers: AnswerMap): Promise<RunResult<unknown>> {
    this.#start("");
    if (this.#plan.answer) await this.#checkSchema();
    if (answers.size > 0) await this.#runAnswered(answers);
    this.#log.throwIfAborted();
    return this.#paused("") ?? this.#loop(1);
  }

  #start(prompt: string): void {
    this.#plan.emit({ type: "run-start", runId: this.#plan.id, prompt });
    this.#log.throwIfAborted();
  }

  /** A broken schema should cost no tokens. */
  #checkSchema(): Promise<unknown> {
    return this.#usingSchema(async () => this.#plan.answer?.parser.ready());
  }

  async #loop(earlierRequests: number): Promise<RunResult<unknown>> {
    const { maxSteps, prepareStep, tools } = this.#plan;
    const log = this.#log;
    for (let requests = 0; requests < maxSteps; requests++) {
      log.startStep();
      const messages = this.#transcript.messages();
      const prepared = prepareStep
        ? await prepareRequest(this.#plan, this.#log, log.steps.length, messages)
        : { box: tools };
      const response = await sendRequest(this.#plan, log, prepared, messages, earlierRequests + requests);
      const result = await this.#step(response, prepared);
      if (result) return result;
      log.throwIfAborted();
    }
    const message = `The model gave no answer within maxSteps (${maxSteps}). Raise maxSteps, or run again to let it go on.`;
    throw log.error("max-steps", message);
  }

  /** Acts on a turn and records it. Gives the run's result, if the turn ends the run. */
  async #step(response: ModelResponse, prepared: PreparedStep): Promise<RunResult<unknown> | undefined> {
    const { message, stop, reason, retry, usage, id, model } = response;
    const transcript = this.#transcript;
    const log = this.#log;
    const about = { ...(id && { responseId: id }), ...(model && { model }) };
    const bare = { text: message.text, calls: [], results: [], stop, ...about };
    const text = transcript.pausedText() + message.text;
    log.addUsage(usage);

    if (stop !== "complete" && stop !== "paused") {
      // The calls and native form of such a turn may be broken, so they are neither run nor sent back.
      const mayRetry = retry && ++this.#lostCalls < MAX_LOST_CALLS;
      if (mayRetry) transcript.retry(text, retry);
      else if (stop === "cut-off" && text.trim()) transcript.keepText(text);
      log.endStep(bare);
      if (mayRetry) return undefined;
      const [what, remedy] = BROKEN_TURNS[stop];
      throw log.error(stop, `${what}${reason ? ` (${reason})` : ""}, so nothing in it was run. ${remedy}`);
    }
    this.#lostCalls = 0;

    const { turn, callIds } = withDistinctIds(message, transcript.callIds);
    if (turn.calls.length > 0) {
      const { callIdPrefix, demand } = this.#plan;
      const toolsOfStep = prepared.tools === undefined ? undefined : log.steps.length;
      const calls = turn.calls.map((call, index) => ({
        ...call,
        callId: callIdPrefix + callIds[index],
        uniqueId: uniqueId(),
      }));
      const { results, answers } = await runStepCalls(this.#plan, log, prepared.box, calls, toolsOfStep);
      transcript.keep(turn, { role: "tool", results: answers, demand });
      log.endStep({ ...bare, calls: turn.calls, results });
      log.throwIfAborted();
      return this.#paused(text);
    }

    if (stop === "paused") transcript.pause(turn);
    else if (turn.text.trim()) transcript.keep(turn);
    else transcript.keepText(text);
    log.endStep(bare);
    return stop === "paused" ? undefined : this.#conclude(text, response);
  }

  async #runAnswered(given: AnswerMap): Promise<void> {
    const [plan, log, transcript] = [this.#plan, this.#log, this.#transcript];
    const before = lastResultsOf(transcript.history);
    log.startStep();
    const toolsOfStep = before.find((result) => result.pending)?.pending?.toolsOfStep;
    const { box } =
      toolsOfStep === undefined
        ? { box: plan.tools }
        : await prepareRequest(plan, log, toolsOfStep, transcript.messages().slice(0, -2));

    const { claimed, fault } = await claimAnswers(plan, transcript.history, given);
    // Without a step's end, a listener does not save this stale history over that of the run which got the claim.
    if (claimed.size > 0) {
      const calls = answeredCalls(transcript.history, claimed);
      const { results, answers } = await runStepCalls(plan, log, box, calls, toolsOfStep);
      const byId = new Map(answers.map((answer) => [answer.callId, answer]));
      transcript.replaceLastResults(
        before.map((answer) => byId.get(answer.callId) ?? answer),
        plan.demand,
      );
      const made = calls.map(({ callId: _callId, uniqueId: _uniqueId, answer: _answer, ...call }) => call);
      log.endStep({ text: "", calls: made, results, stop: "complete" });
    }
    if (!fault) return;
    const { callId, cause } = fault;
    const call = `call ${JSON.stringify(callId)}`;
    throw "cause" in fault
      ? log.error(
          "claim",
          `The answer to ${call} could not be claimed, so it did not run: ${messageOf(cause)}`,
          { cause },
        )
      : log.error(
          "not-pending",
          `The ${call} has been answered already, from another copy of this history, and did not run again. Load the history that was saved after that answer.`,
        );
  }

  #paused(text: string): RunResult<unknown> | undefined {
    const pending = pendingCallsOf(this.#transcript.history);
    return pending.length > 0 ? this.#log.result(text, undefined, pending) : undefined;
  }

  /** The run's result, or nothing if the answer does not fit its schema and the model is to try again. */
  async #conclude(text: string, { nullAsAbsent }: ModelResponse): Promise<RunResult<unknown> | undefined> {
    const { answer, outputRetries, parsing } = this.#plan;
    if (!answer) return this.#log.result(text, undefined);

    // Repair would read an empty turn as `{}`, which the model never said.
    const settings = text.trim() ? parseSettingsOf(parsing, nullAsAbsent) : { repair: false };
    const parsed = await this.#usingSchema(() => answer.parser.parse(text, settings));
    if (parsed.ok) return this.#log.result(text, parsed.value);
    if (++this.#wrongAnswers > outputRetries) {
      const advice = "Raise outputRetries, or describe the fields better.";
      throw this.#log.error(
        "invalid-output",
        `The model's answer does not fit \`output\`. ${advice}\n${parsed.text}`,
      );
    }
    this.#transcript.say({
      text: `${parsed.text}\nAnswer again, with nothing but JSON that fits the schema.`,
    });
    return undefined;
  }

  #usingSchema<T>(work: () => Promise<T>): Promise<T> {
    return this.#log.attempt("invalid-output", "The `output` schema is broken", work);
  }
}

/** Does the `work` of a run inside its instrument, then `release`s its conversation, and tells its listeners the end. */
export async function watchRun(
  { id, model, instrumentRun, emit }: RunPlan,
  work: () => Promise<RunResult<unknown>>,
  release?: () => void,
): Promise<RunResult<unknown>> {
  try {
    const result = await observe(instrumentRun, { id, model }, work).finally(release);
    emit({ type: "run-end", result });
    return result;
  } catch (error) {
    if (error instanceof AgentError) emit({ type: "run-error", error });
    throw error;
  }
}
