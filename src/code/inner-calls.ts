import type { Content } from "../output/content.js";
import { isCut } from "../call/cut-result.js";
import type { ToolResult } from "../call/tool-result.js";
import { shorten } from "../json/shorten.js";
import type { InnerTools, WrapperContext } from "../toolbox/added-tool.js";
import type { CodeLimits } from "./limits.js";
import type { Answer, Deliver } from "./sandbox.js";

/** A result is in the sandbox's memory as UTF-8, as a string and as a value at once. */
const RESULT_SHARE_OF_MEMORY = 1 / 8;
const MAX_MEDIA = 20;

/** One call that the code made, with short texts for the model. */
export interface CallRecord {
  readonly name: string;
  readonly args: string;
  /** `failed` means that the tool may have done part of its work, and `refused` that it never started. */
  readonly outcome: "running" | "succeeded" | "failed" | "refused";
  readonly text: string;
  /** Whether the code got an exception. */
  readonly isThrown: boolean;
}

/** Tells the model how it can make a call that has to wait for a person. */
export type AdviceOnPending = (name: string, tools: InnerTools) => string;

/** Makes the calls of one run of code, a limited number at a time, and keeps a record of them. */
export class InnerCalls {
  /** The images, audio and documents of the results. Code cannot use them, so they go to the model. */
  readonly media: Content[] = [];
  droppedMedia = 0;
  /** The calls that were started, in the code's order. */
  readonly records: CallRecord[] = [];
  readonly #maxResultChars: number;
  readonly #results: Promise<unknown>[] = [];
  readonly #queue: (() => void)[] = [];
  #freeSlots: number;
  #finished = 0;
  #isClosed = false;

  constructor(
    private readonly context: WrapperContext,
    limits: CodeLimits,
    private readonly adviceOnPending: AdviceOnPending,
  ) {
    this.#maxResultChars = Math.floor(limits.maxMemoryBytes * RESULT_SHARE_OF_MEMORY);
    this.#freeSlots = limits.concurrency;
  }

  /** Makes one call, when its turn comes. It keeps its place until the code has read the answer, so none pile up. */
  async call(name: string, argsJson: string, deliver: Deliver): Promise<void> {
    if (this.#freeSlots > 0) this.#freeSlots--;
    else await new Promise<void>((resolve) => this.#queue.push(resolve));
    if (this.#isClosed || this.context.signal.aborted) return;
    const answer = this.#start(name, argsJson);
    this.#results.push(answer.then(ignore, ignore));
    await answer.then(deliver);
    const next = this.#queue.shift();
    if (next) next();
    else this.#freeSlots++;
  }

  /** Starts no more calls, and waits for those under way. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#results);
  }

  async #start(name: string, argsJson: string): Promise<Answer> {
    const shown = { name: excerpt(name, 128), args: excerpt(argsJson, 200) };
    const number = this.records.push({ ...shown, outcome: "running", text: "", isThrown: false });
    const result = await this.context.tools.call(name, parsedOrText(argsJson), {
      maxResultChars: this.#maxResultChars,
    });
    this.context.progress(++this.#finished);
    const answer = this.#answerFor(result);
    const text = excerpt("failure" in answer ? answer.failure.message : result.text, 300);
    this.records[number - 1] = { ...shown, outcome: outcomeOf(result), text, isThrown: "failure" in answer };
    return answer;
  }

  #answerFor(result: ToolResult): Answer {
    if (!result.ok) {
      const { kind } = result.error;
      const pending = `${result.name} did not run: it needs a person's approval, which code cannot wait for.`;
      const message =
        kind === "pending"
          ? `${pending} ${this.adviceOnPending(result.name, this.context.tools)}`
          : result.text;
      return { failure: { kind, message } };
    }
    for (const item of result.content ?? []) {
      if (this.media.length < MAX_MEDIA) this.media.push(item);
      else this.droppedMedia++;
    }
    // Never `value`, which still has the members that its type hides.
    if (result.json !== undefined) return { value: result.json };
    if (!isCut(result))
      return { value: result.value === undefined && !result.content ? undefined : result.text };
    const message = `${result.name} ran, but its result is too large for code: the limit is ${this.#maxResultChars} characters.`;
    return { failure: { kind: "execution", message } };
  }
}

function ignore(): void {}

/** A copy, because a slice keeps the whole string that it was cut from in memory. */
function excerpt(text: string, maxChars: number): string {
  return structuredClone(shorten(text, maxChars));
}

/** As a value, an integer that JavaScript has rounded is refused. As text, its digits would be taken for exact. */
function parsedOrText(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

function outcomeOf(result: ToolResult): CallRecord["outcome"] {
  if (result.ok) return "succeeded";
  return ["llm", "execution", "timeout", "aborted"].includes(result.error.kind) ? "failed" : "refused";
}
