import type { Call } from "./call.js";
import { reportFailure } from "./failures.js";
import type { CallOptions, Progress } from "./policy.js";
import { failed } from "./tool-result.js";
import type { ToolContext } from "./tool-settings.js";

/** The context of one call. Most tools never look at it, so its signal is made on first use. */
export class CallContext implements ToolContext {
  readonly callId: string;
  readonly data: unknown;
  readonly #name: string;
  readonly #options: CallOptions;
  #controller: AbortController | undefined;
  #isOver = false;

  constructor({ name, id, options }: Call) {
    this.callId = id;
    this.data = options.data;
    this.#name = name;
    this.#options = options;
  }

  get signal(): AbortSignal {
    return (this.#controller ??= new AbortController()).signal;
  }

  /** A getter, so that it can be destructured. */
  get progress(): ToolContext["progress"] {
    return (progress, total, message) =>
      this.report({
        progress,
        ...(total !== undefined && { total }),
        ...(message !== undefined && { message }),
      });
  }

  /** Passes progress on to the caller, for as long as the call lasts. */
  report(progress: Progress): void {
    const { onProgress } = this.#options;
    if (this.#isOver || !onProgress) return;
    new Promise((resolve) => resolve(onProgress(progress))).catch((cause: unknown) =>
      reportFailure(failed(this.#name, "execution", "onProgress failed", { cause }), this.#options),
    );
  }

  /** Ends the call: later progress is dropped. */
  static finish(context: CallContext): void {
    context.#isOver = true;
  }

  /** Ends the call, and tells the tool to stop. */
  static abort(context: CallContext, reason: unknown): void {
    context.#isOver = true;
    (context.#controller ??= new AbortController()).abort(reason);
  }
}
