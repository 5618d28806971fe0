// A namespace, so that a version which lacks an export gets the error of `checkPeer`, and not a SyntaxError.
import * as ai from "ai";
import type { ToolCallRepairFunction, ToolSet } from "ai";
import { strictJson } from "../../json/strict-json.js";
import { cached } from "../../json/cached.js";
import { copyJson, equalJson, isObject, setOwn } from "../../json/json.js";
import { isBridged, type BridgedTool } from "../bridge.js";
import { wrapText } from "../unparsed-text.js";

/** How the SDK tells a tool's hooks which call they are about. `messages` is one array for each step. */
interface CallPlace {
  readonly toolCallId: string;
  readonly messages: object;
}

/** The inputs of one tool. The SDK and the page get each after repair and with its defaults, as it will run. */
export class ToolInputs {
  /** What the model sent, by the input that was made of it. */
  readonly #sent = new WeakMap<object, unknown>();
  /** By a step's messages, so that the text of calls that never run is dropped with them. */
  readonly #streamed = new WeakMap<object, Map<string, string>>();

  constructor(private readonly tool: BridgedTool) {}

  /** Invalid arguments pass as they are, so that the dispatcher refuses them, with its feedback and its span. */
  async validate(sent: unknown): Promise<unknown> {
    const input = await this.#finalArguments(asArguments(sent));
    if (!input || equalJson(input, sent)) return sent;
    this.#sent.set(input, sent);
    return input;
  }

  /**
   * Before it runs an approved call, the SDK validates what the model sent again, and demands the same input. A default
   * such as a random id would differ, so the object that the SDK keeps for this is made equal to the input.
   */
  pin(input: unknown): void {
    const sent = this.#sent.get(input as object);
    if (!isObject(input) || !isObject(sent)) return;
    this.#sent.set(input, copyJson(sent));
    for (const key of Object.keys(sent)) delete sent[key];
    for (const [key, value] of Object.entries(copyJson(input))) setOwn(sent, key, value);
  }

  /** Keeps the model's text, which shows what parsing hides, such as a key given twice. */
  addText({ messages, toolCallId }: CallPlace, piece: string): void {
    const texts = cached(this.#streamed, messages, () => new Map<string, string>());
    texts.set(toolCallId, (texts.get(toolCallId) ?? "") + piece);
  }

  /** What to dispatch for an input: what the model sent, so that repairs are recorded, unless that would run as another. */
  async argumentsFor(input: unknown, { messages, toolCallId }: CallPlace): Promise<unknown> {
    const sent = this.#sent.get(input as object) ?? input;
    const text = this.#streamed.get(messages)?.get(toolCallId);
    const isOwnText = text !== undefined && sent !== undefined && equalJson(strictJson(text), sent);
    const original = isOwnText ? text : asArguments(sent);
    if (sent === input) return original;
    return equalJson((await this.#finalArguments(original)) ?? input, input) ? original : input;
  }

  /** The call itself reports a schema that is broken. */
  #finalArguments(args: unknown): Promise<object | undefined> {
    return this.tool.finalArguments(args).catch(() => undefined);
  }
}

/** The SDK has parsed once already, and the dispatcher would take a string for the model's own text. */
function asArguments(parsed: unknown): unknown {
  return typeof parsed === "string" ? JSON.stringify(parsed) : parsed;
}

/**
 * For the AI SDK's option of the same name. The SDK answers text that is not valid JSON itself; this hands it on
 * to the tools of `toAISDKTools`. For any other tool or error it gives `null`, so your own repair can follow it.
 */
export const repairToolCall: ToolCallRepairFunction<ToolSet> = async ({ toolCall, tools, error }) => {
  if (!ai.InvalidToolInputError.isInstance(error) || !isBridged(tools[toolCall.toolName])) return null;
  return { ...toolCall, input: JSON.stringify(wrapText(toolCall.input)) };
};
