import type { Emit } from "./events.js";

/**
 * Passes one request's streamed text on as events, until the request ends or is aborted. A model may keep these
 * callbacks, so they must not be closures over the request, which holds the whole history.
 */
export class TextRelay {
  hasText = false;
  #isOpen = true;
  readonly #emit: Emit;
  readonly #signal: AbortSignal | undefined;

  constructor(emit: Emit, signal: AbortSignal | undefined) {
    this.#emit = emit;
    this.#signal = signal;
  }

  readonly onText = (text: string): void => this.#pass("text", text);
  readonly onReasoning = (text: string): void => this.#pass("reasoning", text);

  close(): void {
    this.#isOpen = false;
  }

  #pass(type: "text" | "reasoning", text: string): void {
    if (!this.#isOpen || !text || this.#signal?.aborted) return;
    this.hasText ||= type === "text";
    this.#emit({ type, text });
  }
}
