import type { AssistantMessage, Message } from "./model.js";

/**
 * One run's way of adding to a history. A prompt or a paused turn is held back until the turn that follows it is
 * whole, and calls enter together with their results. So the history can be sent or saved at any moment, and a run
 * that fails before the model has said anything leaves no prompt behind to be sent twice.
 */
export class Transcript {
  readonly #history: Message[];
  #said: Message[] = [];
  #paused: AssistantMessage[] = [];

  constructor(history: Message[]) {
    this.#history = history;
  }

  /** What the model is to see next. */
  messages(): Message[] {
    return [...this.#history, ...this.#said, ...this.#paused];
  }

  /** The text of the turn so far, if the model paused in it. */
  pausedText(): string {
    return this.#paused.map((turn) => turn.text).join("");
  }

  /** Holds back what the user says. */
  say(text: string): void {
    this.#said.push({ role: "user", text });
  }

  /** Holds back a turn that the model has yet to finish. */
  pause(turn: AssistantMessage): void {
    if (turn.native || turn.text.trim()) this.#paused.push(turn);
  }

  /** Adds what was held back, and then `messages`, in the form that saving and loading would give them. */
  keep(...messages: Message[]): void {
    const kept = JSON.parse(JSON.stringify([...this.#said, ...this.#paused, ...messages])) as Message[];
    this.#history.push(...kept);
    this.#said = [];
    this.#paused = [];
  }

  /** Ends a turn that cannot be sent back as it came with its text alone. Providers refuse an empty turn. */
  keepText(text: string): void {
    this.#paused = [];
    if (text.trim()) this.keep({ role: "assistant", text, calls: [] });
    else this.keep();
  }
}
