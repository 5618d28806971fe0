import { CallIds } from "./distinct-ids.js";
import type { ApprovalDemand, AssistantMessage, CallAnswer, Message, UserMessage } from "./model.js";
import { toUnanswered, lastResultsOf } from "./pending-calls.js";

/**
 * One run's way of adding to a history. A prompt or a paused turn is held back until the turn that follows it is
 * complete, and calls enter together with their results. So the history can be sent or saved at any moment, and a
 * run that fails before the model has said anything leaves no prompt behind to be sent twice.
 */
export class Transcript {
  /** The ids of all calls so far. */
  readonly callIds = new CallIds();
  readonly history: Message[];
  #said: Message[] = [];
  #paused: AssistantMessage[] = [];
  /** What the last results become once the prompt is kept, if calls were pending. */
  #abandoned: CallAnswer[] | undefined;

  constructor(history: Message[]) {
    this.history = history;
    for (const message of history)
      if (message.role === "assistant") for (const { id } of message.calls) this.callIds.take(id);
  }

  /** What the model is to see next. These are not copies. */
  messages(): Message[] {
    const messages = this.history.concat(this.#said, this.#paused);
    if (this.#abandoned) messages[this.history.length - 1] = { role: "tool", results: this.#abandoned };
    return messages;
  }

  /** The text of the turn so far, if the model paused in it. */
  pausedText(): string {
    return this.#paused.map((turn) => turn.text).join("");
  }

  /** Holds back what the user says. */
  say(message: Omit<UserMessage, "role">): void {
    this.#said.push({ role: "user", ...message });
    const results = lastResultsOf(this.history);
    if (results.some((result) => result.pending)) this.#abandoned = results.map(toUnanswered);
  }

  /** Holds back a turn that the model has yet to finish. */
  pause(turn: AssistantMessage): void {
    if (turn.native || turn.text.trim()) this.#paused.push(turn);
  }

  /** Adds what was held back, and then `messages`. */
  keep(...messages: Message[]): void {
    if (this.#abandoned) this.replaceLastResults(this.#abandoned);
    this.#append([...this.#said, ...this.#paused, ...messages]);
    this.#said = [];
    this.#paused = [];
    this.#abandoned = undefined;
  }

  /** Ends a turn that cannot be sent back as it came with its text alone. Providers refuse an empty turn. */
  keepText(text: string): void {
    this.#paused = [];
    if (text.trim()) this.keep({ role: "assistant", text, calls: [] });
    else this.keep();
  }

  /** Holds back a turn whose call was lost, with the request to send it again. */
  retry(text: string, request: string): void {
    this.#paused = [];
    if (text.trim()) this.#said.push({ role: "assistant", text, calls: [] });
    this.#said.push({ role: "user", text: request });
  }

  /** Replaces the results that the history ends with. */
  replaceLastResults(results: readonly CallAnswer[], demand?: ApprovalDemand): void {
    this.history.pop();
    this.#append([{ role: "tool", results, demand }]);
  }

  /** Messages are stored in the form that saving and loading would give them. */
  #append(messages: Message[]): void {
    this.history.push(...(JSON.parse(JSON.stringify(messages)) as Message[]));
  }
}
