import type { ModelRequest, ModelResponse } from "../agent/model.js";
import { isObject } from "../json/json.js";
import type { ToolPlan } from "../dialects/plan-tools.js";
import { hasCallInText } from "./call-in-text.js";
import { splitThinking } from "./think-tags.js";

/** A reply as an API's reader gives it, before the checks that are the same for all APIs. */
export interface Turn extends ModelResponse {
  /** The reasoning text, if the reply shows it. */
  readonly reasoning: string;
  /** The finish reason says that the model called a tool. */
  readonly claimsCalls?: boolean;
}

const RETRY =
  "Your last turn was meant to call a tool, but no call arrived and nothing ran. " +
  "Make the call again, as a real tool call and not as text. If you may not call a tool now, answer in words.";

/** The fields of a response whose call was lost. */
export function lostCall(reason: string): Pick<ModelResponse, "stop" | "reason" | "retry"> {
  return { stop: "malformed", reason, retry: RETRY };
}

function whyLost(turn: Turn, plan: ToolPlan, { output }: Pick<ModelRequest, "output">): string | undefined {
  const { text, calls } = turn.message;
  if (turn.stop !== "complete" || calls.length > 0 || plan.tools.length === 0) return undefined;
  const names = plan.tools.map(({ wireName }) => wireName);
  const advice = "check the server's tool call parser";
  if (hasCallInText(text, names, output)) return `a tool call was left in the text; ${advice}`;
  if (!text.trim() && hasCallInText(turn.reasoning, names))
    return `a tool call was left in the reasoning; ${advice}`;
  return turn.claimsCalls ? "the finish reason announced a tool call, but the reply has none" : undefined;
}

/** Moves reasoning out of a turn's text, and marks the turn as malformed if it shows that a call was lost. */
export function finishTurn(turn: Turn, plan: ToolPlan, request: Pick<ModelRequest, "output"> = {}): Turn {
  const { reasoning, answer } = splitThinking(turn.message.text, request.output !== undefined);
  const split = {
    ...turn,
    message: { ...turn.message, text: answer },
    reasoning: turn.reasoning + reasoning,
  };
  const reason = whyLost(split, plan, request);
  return reason ? { ...split, ...lostCall(reason) } : split;
}

/** Groq's codes, and the messages of Ollama and llama.cpp. */
const UNPARSED_CALL =
  /\btool_use_failed\b|\boutput_parse_failed\b|error parsing tool call|failed to parse tool call/i;

/** The turn that an error stands for, if it says that the server could not parse the model's call. */
export function turnOfError(error: unknown): Turn | undefined {
  if (!isObject(error)) return undefined;
  // A gateway passes on its provider's error as text: OpenRouter in `metadata.raw`, the AI SDK in `responseBody`.
  const { metadata, failed_generation } = isObject(error.error) ? error.error : {};
  const clues = [error.code, error.message, error.responseBody, isObject(metadata) && metadata.raw];
  if (!clues.some((clue) => typeof clue === "string" && UNPARSED_CALL.test(clue))) return undefined;
  const { retry, ...lost } = lostCall(
    `the server could not parse the model's tool call: ${String(error.message)}`,
  );
  const attempt =
    typeof failed_generation === "string" ? `\nYou wrote: ${failed_generation.slice(0, 500)}` : "";
  return {
    ...lost,
    retry: `${retry}\nThe server said: ${String(error.message).slice(0, 500)}${attempt}`,
    message: { role: "assistant", text: "", calls: [] },
    reasoning: "",
    usage: { inputTokens: 0, outputTokens: 0 },
  };
}
