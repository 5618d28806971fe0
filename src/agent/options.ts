import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isObject, type JsonSchema } from "../json/json.js";
import { checkPolicy } from "../call/check-policy.js";
import type { Claim } from "../call/claim.js";
import type { Policy } from "../call/policy.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { checkCount } from "./check-count.js";
import type { AgentEvent } from "./events.js";
import type { Model, ModelRequest, ModelResponse } from "./model.js";
import type { PrepareStep } from "./prepare-step.js";
import type { HistorySource } from "./saved-history.js";
import type { RunResult } from "./step.js";

/** What both an agent and a single run can set. The run's value wins, unless it says otherwise here. */
interface Settings extends Policy {
  /** The system prompt. It is sent with each request, and is not part of the history. */
  readonly instructions?: string | undefined;
  /** How many turns the model may take in one run. The default is 20. */
  readonly maxSteps?: number | undefined;
  /** How many calls of one turn may run at once. The default is 8. */
  readonly concurrency?: number | undefined;
  /** How often the model is asked again after an answer that does not fit `output`. The default is 2. */
  readonly outputRetries?: number | undefined;
  /** What tools get as `context.data`, such as the signed-in user. The model never sees it. */
  readonly data?: unknown;
  /** Records in a store that all your processes share that an answer is used. The default is a list in this process. */
  readonly claim?: Claim | undefined;
  /** Watches runs. The agent's listener and the run's both get every event. */
  readonly onEvent?: ((event: AgentEvent) => unknown) | undefined;
  /** Whether the model streams its text. By default it does if there is an `onEvent`. */
  readonly stream?: boolean | undefined;
  /** Runs before each request, and may replace its messages, tools, model, instructions or tool choice. */
  readonly prepareStep?: PrepareStep | undefined;
  /** Watches each run, as the policy's `instrument` watches each call. */
  readonly instrumentRun?:
    ((about: { id: string; model: Model }, run: () => Promise<RunResult<unknown>>) => unknown) | undefined;
  /** Watches each request to the model, as the policy's `instrument` watches each call. */
  readonly instrumentRequest?:
    | ((about: { model: Model; request: ModelRequest }, run: () => Promise<ModelResponse>) => unknown)
    | undefined;
}

/** The settings of an `Agent`. */
export interface AgentOptions extends Settings {
  readonly model: Model;
  readonly tools?: ToolSource | undefined;
  /** A conversation to go on with: what `saveHistory()` returned, its JSON text, or messages. */
  readonly history?: HistorySource | undefined;
  /** What to do about two tools of one name. The first always wins; the default is to warn. */
  readonly onDuplicate?: "warn" | "first" | "error" | undefined;
}

/** The settings of one run. */
export interface RunOptions extends Settings {
  /** The model for this run, in place of the agent's. */
  readonly model?: Model | undefined;
  /** The tools for this run, in place of the agent's. To have both, pass `[agent.tools, more]`. */
  readonly tools?: ToolSource | undefined;
  /** Ends the run, and tells its tools to stop. */
  readonly signal?: AbortSignal | undefined;
  /** The schema that the answer must fit: `schemaOf<T>()`, any Standard Schema, or a JSON Schema. */
  readonly output?: StandardSchemaV1 | JsonSchema | undefined;
}

/** How to make a model, for error messages. */
export const MODEL_HINT =
  'Pass one such as openaiResponses(client, name) or openaiChat(client, name) from "toolcrib/openai", or scriptedModel(turns) from "toolcrib/testing".';

/** How to get a model in place of a value that is none. */
function modelHintFor(value: unknown): string {
  return isObject(value) && typeof value.doGenerate === "function"
    ? 'It is a model of the AI SDK, so wrap it: aiSdkModel(model), from "toolcrib/ai-sdk".'
    : MODEL_HINT;
}

const TYPES = {
  instructions: "string",
  onEvent: "function",
  stream: "boolean",
  claim: "function",
  prepareStep: "function",
  instrumentRun: "function",
  instrumentRequest: "function",
} as const;
const SETTINGS = [
  "model",
  "tools",
  "maxSteps",
  "concurrency",
  "outputRetries",
  "data",
  ...Object.keys(TYPES),
];

/** Throws a `TypeError` for a setting that could only fail later, or silently do nothing. */
export function checkSettings(settings: RunOptions, owner: "Agent" | "run" | "resume"): void {
  if (!isObject(settings as unknown)) throw new TypeError("The options must be an object.");
  checkPolicy(settings, owner, [
    ...SETTINGS,
    ...(owner === "Agent" ? ["history", "onDuplicate"] : ["signal", "output"]),
  ]);
  const { model, signal, output } = settings;
  if (output !== undefined && !isObject(output) && typeof output !== "function") {
    throw new TypeError("`output` must be schemaOf<T>(), a Standard Schema or a JSON Schema object.");
  }
  if (model !== undefined && typeof model?.generate !== "function") {
    throw new TypeError(`\`model\` is not a Model. ${modelHintFor(model)}`);
  }
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function") {
    throw new TypeError("`signal` must be an AbortSignal, such as the `signal` of an AbortController.");
  }
  checkCount("maxSteps", settings.maxSteps, 1);
  checkCount("concurrency", settings.concurrency, 1);
  checkCount("outputRetries", settings.outputRetries, 0);
  for (const [option, type] of Object.entries(TYPES)) {
    const value = settings[option as keyof typeof TYPES];
    if (value !== undefined && typeof value !== type) throw new TypeError(`\`${option}\` must be a ${type}.`);
  }
}
