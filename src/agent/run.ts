import { copyJson } from "../json/json.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { messageOf } from "../call/tool-error.js";
import type { ToolResult } from "../call/tool-result.js";
import { AgentError, type AgentErrorKind } from "./agent-error.js";
import { askModel } from "./ask-model.js";
import { withDistinctIds } from "./distinct-ids.js";
import { reportingCalls, type Emit } from "./events.js";
import type { Model, ModelResponse } from "./model.js";
import { runCalls, toCallAnswer, type RunCallsOptions } from "./run-calls.js";
import { totalUsage, type RunResult, type Step } from "./step.js";
import type { Transcript } from "./transcript.js";
import type { TypedAnswer } from "./typed-answer.js";
import { untilAborted } from "./until-aborted.js";

/** Everything that one run needs, with the agent's settings and the run's already merged. */
export interface RunPlan {
  readonly model: Model;
  readonly instructions: string | undefined;
  readonly tools: ToolBox;
  readonly callOptions: RunCallsOptions;
  readonly maxSteps: number;
  readonly answer: TypedAnswer | undefined;
  readonly outputRetries: number;
  readonly stream: boolean;
  readonly emit: Emit;
}

const BROKEN_TURNS = {
  "cut-off": ["The model's turn was cut off", "Raise its limit on output tokens, or shorten the history."],
  refused: ["The model refused", "Change the prompt, or reset the history."],
  malformed: ["The model's turn was malformed", "Try again, or simplify the tools' parameters."],
} as const;

/** The loop of one run: ask the model, run its calls, and go on until it answers. */
export class Run {
  readonly #plan: RunPlan;
  readonly #transcript: Transcript;
  readonly #steps: Step[] = [];
  #wrongAnswers = 0;

  constructor(plan: RunPlan, transcript: Transcript) {
    this.#plan = plan;
    this.#transcript = transcript;
  }

  /** Gives the answer to `prompt`, or rejects with an `AgentError`. */
  async answer(prompt: string): Promise<RunResult<unknown>> {
    const { maxSteps, answer, emit, callOptions } = this.#plan;
    emit({ type: "run-start", prompt });
    // A broken schema should cost no tokens.
    if (answer) await this.#usingSchema(() => answer.reader.ready());
    this.#transcript.say(prompt);
    for (;;) {
      if (callOptions.signal?.aborted) throw this.#aborted();
      if (this.#steps.length >= maxSteps) {
        const message = `The model gave no answer within maxSteps (${maxSteps}). Raise maxSteps, or run again to let it go on.`;
        throw this.#error("max-steps", message);
      }
      emit({ type: "step-start", index: this.#steps.length });
      const text = await this.#step(await this.#ask());
      const result = text === undefined ? undefined : await this.#conclude(text);
      if (result) return result;
    }
  }

  async #ask(): Promise<ModelResponse> {
    const { model, instructions, answer, callOptions, stream, emit } = this.#plan;
    const request = {
      instructions,
      messages: this.#transcript.messages(),
      tools: this.#definitions(),
      output: answer?.jsonSchema,
      signal: callOptions.signal,
      onText: (text: string) => emit({ type: "text", text }),
    };
    return askModel(model, request, stream).catch((cause: unknown) => {
      throw this.#failure("model", "The request to the model failed", cause);
    });
  }

  #definitions(): readonly ToolDefinition[] {
    try {
      return this.#plan.tools.definitions();
    } catch (cause) {
      throw this.#failure("tools", "The tools could not be listed", cause);
    }
  }

  /** Acts on a turn and records it. Gives the answer's text, if the turn ends in one. */
  async #step({ message, stop, reason, usage }: ModelResponse): Promise<string | undefined> {
    const { tools, callOptions, emit } = this.#plan;
    const transcript = this.#transcript;
    const bare: Step = { text: message.text, calls: [], results: [], stop, usage };
    const text = transcript.pausedText() + message.text;
    emit({ type: "usage", usage, total: totalUsage([...this.#steps, bare]) });

    if (stop !== "complete" && stop !== "paused") {
      // The calls and native form of such a turn may be broken, so they are neither run nor sent back.
      if (stop === "cut-off" && text.trim()) transcript.keepText(text);
      this.#record(bare);
      const [what, remedy] = BROKEN_TURNS[stop];
      throw this.#error(stop, `${what}${reason ? ` (${reason})` : ""}, so nothing in it was run. ${remedy}`);
    }

    const turn = withDistinctIds(message, transcript.messages());
    const { calls } = turn;
    if (calls.length > 0) {
      const results = await runCalls(reportingCalls(tools, emit), copyJson(calls), callOptions);
      // There is a result at the index of each call.
      const answers = calls.map((call, index) => toCallAnswer(call, results[index] as ToolResult));
      transcript.keep(turn, { role: "tool", results: answers });
      this.#record({ ...bare, calls, results });
      return undefined;
    }

    if (stop === "paused") transcript.pause(turn);
    else if (turn.text.trim()) transcript.keep(turn);
    else transcript.keepText(text);
    this.#record(bare);
    return stop === "paused" ? undefined : text;
  }

  #record(step: Step): void {
    this.#plan.emit({ type: "step-end", index: this.#steps.push(step) - 1, step });
  }

  /** The run's result, or nothing if the answer does not fit its schema and the model is to try again. */
  async #conclude(text: string): Promise<RunResult<unknown> | undefined> {
    const { answer, outputRetries, callOptions } = this.#plan;
    const result = { text, output: undefined, steps: this.#steps, usage: totalUsage(this.#steps) };
    if (!answer) return result;

    // Repair would read an empty turn as `{}`, which the model never said.
    const policy = text.trim() ? callOptions : { repair: false };
    const read = await this.#usingSchema(() => answer.reader.read(text, policy));
    if (read.ok) return { ...result, output: read.value };
    if (++this.#wrongAnswers > outputRetries) {
      const advice = "Raise outputRetries, or describe the fields better.";
      throw this.#error(
        "invalid-output",
        `The model's answer does not fit \`output\`. ${advice}\n${read.text}`,
      );
    }
    this.#transcript.say(`${read.text}\nAnswer again, with nothing but JSON that fits the schema.`);
    return undefined;
  }

  #usingSchema<T>(work: () => Promise<T>): Promise<T> {
    return untilAborted(this.#plan.callOptions.signal, work).catch((cause: unknown) => {
      throw this.#failure("invalid-output", "The `output` schema is broken", cause);
    });
  }

  #failure(kind: AgentErrorKind, what: string, cause: unknown): AgentError {
    if (this.#plan.callOptions.signal?.aborted) return this.#aborted();
    return this.#error(kind, `${what}: ${messageOf(cause)}`, { cause });
  }

  #aborted(): AgentError {
    return this.#error("aborted", "The run was aborted.", { cause: this.#plan.callOptions.signal?.reason });
  }

  #error(kind: AgentErrorKind, message: string, options?: { cause: unknown }): AgentError {
    return new AgentError(kind, message, { ...options, steps: this.#steps });
  }
}
