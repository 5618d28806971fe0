import type { StandardSchemaV1 } from "@standard-schema/spec";
import { copyJson, type JsonSchema } from "../json/json.js";
import type { DefinedTool, ToolHandle } from "../toolbox/define-tool.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import { AgentError } from "./agent-error.js";
import type { Message, UserMessage } from "./model.js";
import { checkSettings, MODEL_HINT, type AgentOptions, type RunOptions } from "./options.js";
import { checkAnswers, pendingCallsOf, type Answers } from "./pending-calls.js";
import { toUserMessage, type Prompt } from "./prompt.js";
import { planRun } from "./run-plan.js";
import { Run, watchRun } from "./run.js";
import { readHistory, toSavedHistory, type HistorySource, type SavedHistory } from "./saved-history.js";
import type { PendingCall, RunResult } from "./step.js";
import { subAgentTool, type SubAgentOptions } from "./sub-agent.js";
import { Transcript } from "./transcript.js";

interface Conversation {
  readonly messages: Message[];
  /** The options of the last run that added to the messages. They hold again when it is resumed. */
  lastOptions?: RunOptions | undefined;
  /** The one run that may add to the messages. */
  running?: { readonly signal: AbortSignal | undefined; readonly ended: Promise<void> } | undefined;
}

/**
 * A conversation with a model that can call tools.
 *
 * @example
 * const agent = new Agent({ model: openaiResponses(new OpenAI(), "MODEL"), tools: new Weather() });
 * const { text } = await agent.run("Do I need an umbrella in Oslo?");
 */
export class Agent {
  /** The agent's tools. Its policy applies in runs, not to calls made on this set directly. */
  readonly tools: ToolBoxSet;
  readonly #options: AgentOptions;
  #conversation: Conversation = { messages: [] };

  constructor(options: AgentOptions) {
    if (!options?.model) throw new TypeError(`new Agent({ model }) needs a model. ${MODEL_HINT}`);
    for (const option of ["output", "signal"]) {
      if (Reflect.get(options, option) === undefined) continue;
      throw new TypeError(`\`${option}\` belongs to a run: pass it as agent.run(prompt, { ${option} }).`);
    }
    checkSettings(options, "Agent");
    const { history, tools = [], ...settings } = options;
    this.#options = settings;
    this.tools = new ToolBoxSet([tools], { onDuplicate: options.onDuplicate });
    if (history !== undefined) this.loadHistory(history);
  }

  /** Adds tools. A run in progress sees them from its next step. */
  addTools(...sources: ToolSource[]): this {
    this.tools.add(...sources);
    return this;
  }

  /** This agent as a tool that takes `{ prompt }`. Each call is a new conversation, under its caller's policy too. */
  asTool<Name extends string>(
    options: SubAgentOptions & { readonly name: Name },
  ): ToolHandle<string> & Pick<DefinedTool<{ prompt: string }, string, Name>, "~tools"> {
    return subAgentTool(this.#options, this.tools, options);
  }

  /** A copy of the conversation so far. Every call in it has its result, even during a run. */
  get history(): Message[] {
    return copyJson(this.#conversation.messages);
  }

  /** The calls that wait for an answer, also in a history that was just loaded. */
  get pending(): PendingCall[] {
    return pendingCallsOf(this.#conversation.messages);
  }

  /** The conversation as versioned, plain JSON, for `loadHistory` or the `history` option. */
  saveHistory(): SavedHistory {
    return toSavedHistory(this.#conversation.messages);
  }

  /** Replaces the conversation, as `reset` does. If `history` is damaged, it throws and nothing changes. */
  loadHistory(history: HistorySource): void {
    this.#conversation = { messages: readHistory(history) };
  }

  /** Starts a new conversation. A run in progress finishes in the old one, and adds nothing to the new. */
  reset(): void {
    this.#conversation = { messages: [] };
  }

  /** Runs until the model gives an answer that fits `output`, and returns that as a typed value. */
  run<Output>(
    prompt: Prompt,
    options: RunOptions & { readonly output: StandardSchemaV1<unknown, Output> },
  ): Promise<RunResult<Output>>;
  /** Runs until the model gives an answer that fits the JSON Schema `output`. */
  run<Output = unknown>(
    prompt: Prompt,
    options: RunOptions & { readonly output: JsonSchema },
  ): Promise<RunResult<Output>>;
  /** Sends `prompt` and runs the model's calls until it answers or a call is pending. Otherwise rejects with an `AgentError`. */
  run(prompt: Prompt, options?: RunOptions): Promise<RunResult>;
  async run(prompt: Prompt, options: RunOptions = {}): Promise<RunResult<unknown>> {
    const message = toUserMessage(prompt);
    checkSettings(options, "run");
    return this.#execute(options, { message });
  }

  /** Answers pending calls, and goes on until the model gives an answer that fits `output`. */
  resume<Output>(
    answers: Answers,
    options: RunOptions & { readonly output: StandardSchemaV1<unknown, Output> },
  ): Promise<RunResult<Output>>;
  /** Answers pending calls by their `callId`. The run goes on once none is left, and otherwise stays paused. */
  resume<Output = unknown>(answers?: Answers, options?: RunOptions): Promise<RunResult<Output>>;
  async resume(answers: Answers = {}, options: RunOptions = {}): Promise<RunResult<unknown>> {
    checkSettings(options, "resume");
    return this.#execute({ ...this.#conversation.lastOptions, ...options }, { answers });
  }

  async #execute(
    options: RunOptions,
    task: { message: UserMessage } | { answers: Answers },
  ): Promise<RunResult<unknown>> {
    const conversation = this.#conversation;
    // An aborted run is about to end, so "stop, and do this instead" need not wait for it by hand.
    while (conversation.running?.signal?.aborted) await conversation.running.ended;
    // Refused, not queued: a tool that runs its own agent would wait in a queue for ever.
    if (conversation.running) {
      throw new AgentError(
        "busy",
        "This agent is already running. Await or abort that run first, or use one Agent for each conversation.",
      );
    }
    const { messages } = conversation;
    const lastMessage = messages.at(-1);
    const demand = "answers" in task && lastMessage?.role === "tool" ? lastMessage.demand : undefined;
    const given = "answers" in task ? checkAnswers(messages, task.answers) : task.message;
    const plan = planRun(this.#options, this.tools, options, demand);
    const run = new Run(plan, new Transcript(messages));
    let end = (): void => {};
    conversation.running = { signal: options.signal, ended: new Promise((resolve) => (end = resolve)) };

    const release = (): void => {
      // A signal and a listener belong to one request.
      const { signal: _signal, onEvent: _onEvent, ...lasting } = options;
      if (messages.at(-1) !== lastMessage) conversation.lastOptions = lasting;
      conversation.running = undefined;
      end();
    };
    return watchRun(plan, () => (given instanceof Map ? run.resume(given) : run.answer(given)), release);
  }
}
