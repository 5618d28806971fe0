import type { Json, JsonSchema } from "../json/json.js";
import type { Content } from "../output/content.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { PendingApproval } from "../call/tool-error.js";

/** A tool call as the model made it. */
export interface ModelCall {
  /** Never empty: a model makes one up where its provider gives none. */
  readonly id: string;
  /** The tool's own name, after any mapping for the provider is undone. */
  readonly name: string;
  /** The model's JSON text, or a value where the provider parses it. */
  readonly args: Json;
  /** The name that the model used, when it is not `name`. */
  readonly calledAs?: string | undefined;
  /** The tool was sent in a strict form, in which `null` stands for an optional property that is left out. */
  readonly nullAsAbsent?: boolean | undefined;
  /** Why the call must not run, such as arguments that never arrived. The model gets this as the call's failure. */
  readonly problem?: string | undefined;
}

/** What the user said. */
export interface UserMessage {
  readonly role: "user";
  readonly text: string;
  /** Images and documents that go with the text. */
  readonly content?: readonly Content[] | undefined;
}

/** One turn of the model. */
export interface AssistantMessage {
  readonly role: "assistant";
  readonly text: string;
  readonly calls: readonly ModelCall[];
  /**
   * The turn as the provider sent it, with its reasoning and signatures. A model of the same `format` sends it
   * back unchanged, unless `text` or `calls` were edited; any other builds the turn from `text` and `calls`.
   * `context` identifies what the turn's reasoning is valid with: a server, or the request that came before it.
   */
  readonly native?: { readonly format: string; readonly turn: Json; readonly context?: string };
}

/** What a history keeps of a call that waits. Histories of earlier releases lack the three ids. */
export interface PendingRecord extends PendingApproval {
  /** What an answer is given under. It differs from the provider's id if that has been used before. */
  readonly callId?: string;
  /** The tool's `context.callId`. */
  readonly uniqueId?: string;
  /** What an answer claims, so that it is used once. */
  readonly approvalId?: string;
  /** The index of its step, if `prepareStep` chose the tools. */
  readonly toolsOfStep?: number | undefined;
  /** Set if the call is to a sub-agent, and what waits are the calls that its conversation ends with. */
  readonly subAgent?: { readonly uniqueId: string; readonly messages: readonly Message[] };
}

/** What a run's own and its agent's options demanded, which a resumed run must demand too. */
export interface ApprovalDemand {
  /** `true` if every call needed approval, or else how many predicates picked the calls that did. */
  readonly needsApproval?: true | number;
  /** How many approvers had to agree, if the run had one of its own. */
  readonly approvers?: number;
}

/** What the model reads in answer to one call. */
export interface CallAnswer {
  readonly callId: string;
  readonly name: string;
  readonly ok: boolean;
  readonly text: string;
  readonly content?: readonly Content[];
  /** Set while the call waits for approval. */
  readonly pending?: PendingRecord;
}

/** The answers to all the calls of the turn before it, in their order. */
export interface ToolMessage {
  readonly role: "tool";
  readonly results: readonly CallAnswer[];
  readonly demand?: ApprovalDemand | undefined;
}

/** One entry of a conversation. It is plain JSON. */
export type Message = UserMessage | AssistantMessage | ToolMessage;

/** Token counts. Input includes cached tokens, and output includes reasoning. */
export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** The input tokens that were read from the provider's cache, if it reports them. */
  readonly cacheReadTokens?: number;
  /** The input tokens that were written to the provider's cache, if it reports them. */
  readonly cacheWriteTokens?: number;
  /** The output tokens that were spent on reasoning, if the provider reports them. */
  readonly reasoningTokens?: number;
}

/** Whether the model may call tools, must not, must call some tool, or must call the named one. */
export type ToolChoice = "auto" | "none" | "required" | { readonly name: string };

/** What an agent asks of a model. */
export interface ModelRequest {
  readonly instructions?: string | undefined;
  readonly messages: readonly Message[];
  readonly tools: readonly ToolDefinition[];
  /** The tool choice for this request. It wins over the model's own settings. */
  readonly toolChoice?: ToolChoice | undefined;
  /**
   * How many requests the run has made before this one. A forced tool choice in a model's own settings holds only
   * while this is 0. Without it, a request counts as the first if it ends with a user message.
   */
  readonly step?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** If set, the model streams, and passes each piece of its text here. */
  readonly onText?: ((text: string) => void) | undefined;
  /** Gets the model's reasoning: in pieces if the model streams, and otherwise whole. It does not turn streaming on. */
  readonly onReasoning?: ((text: string) => void) | undefined;
  /**
   * The schema that the final answer's text must fit, as JSON. `instructions` already say so and the agent
   * validates the answer, so a model may ignore this.
   */
  readonly output?: JsonSchema | undefined;
}

/** A model's turn, and why it ended. */
export interface ModelResponse {
  readonly message: AssistantMessage;
  /**
   * `complete`: the turn is whole, with or without calls. `paused`: send it back to let the model go on.
   * `cut-off` (a token limit), `refused` (a filter or a refusal) and `malformed`: none of its calls may run.
   */
  readonly stop: "complete" | "paused" | "cut-off" | "refused" | "malformed";
  /** The provider's own words for a stop that is not `complete`. */
  readonly reason?: string | undefined;
  /**
   * Set with `stop: "malformed"` when the model meant to call a tool and the call was lost. An agent sends this
   * text as the next user message, so that the model can try again.
   */
  readonly retry?: string | undefined;
  /** `output` was sent in a strict form, in which `null` stands for an optional property that is left out. */
  readonly nullAsAbsent?: boolean | undefined;
  readonly usage: Usage;
  /** The provider's id for this response. */
  readonly id?: string | undefined;
  /** The model that answered, as the provider names it. */
  readonly model?: string | undefined;
}

/** A language model that an `Agent` can drive. */
export interface Model {
  /** Who serves the model, and its name there, for traces and metrics. */
  readonly info?: { readonly provider: string; readonly name: string } | undefined;
  /** Rejects when the request fails, or when its stream ends before the turn does. */
  generate(request: ModelRequest): Promise<ModelResponse>;
}
