import { isObject } from "../json/json.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { withMessages } from "./lazy-messages.js";
import type { Message, Model, ToolChoice, Usage } from "./model.js";
import { conversationFault } from "./saved-history.js";

/** What `prepareStep` knows. */
export interface StepContext {
  /** The step's index in this run. */
  readonly index: number;
  /** A copy of what the model would be sent. */
  readonly messages: Message[];
  /** The tokens that the run has used so far. */
  readonly usage: Usage;
}

/** What `prepareStep` may replace, for one request. */
export interface StepSettings {
  readonly messages?: readonly Message[] | undefined;
  /** The tools that are offered, and that the step's calls go to. */
  readonly tools?: ToolSource | undefined;
  readonly model?: Model | undefined;
  readonly instructions?: string | undefined;
  readonly toolChoice?: ToolChoice | undefined;
}

/** Runs before each request to the model. The stored history stays whole, whatever it returns. */
export type PrepareStep = (step: StepContext) => StepSettings | void | Promise<StepSettings | void>;

const CHOICES: readonly unknown[] = ["auto", "none", "required"];

const FAULTS: Readonly<Record<keyof StepSettings, (value: unknown) => string | false | undefined>> = {
  messages: (value) =>
    Array.isArray(value) && value.length > 0
      ? conversationFault(value)
      : "it must be an array that is not empty",
  tools: () => undefined,
  model: (value) => typeof (value as Model | null)?.generate !== "function" && "it is not a Model",
  instructions: (value) => typeof value !== "string" && "it must be a string",
  toolChoice: (value) =>
    !CHOICES.includes(value) &&
    !(isObject(value) && typeof value.name === "string") &&
    'it must be "auto", "none", "required" or { name }',
};

/** Calls the user's function, and throws on a setting that the request would ignore or a provider would refuse. */
export async function prepare(
  prepareStep: PrepareStep,
  { index, messages, usage }: StepContext,
): Promise<StepSettings> {
  const settings: unknown = (await prepareStep(withMessages({ index, usage }, messages))) ?? {};
  const keys = Object.keys(FAULTS).join(", ");
  if (!isObject(settings)) throw new TypeError(`it must return nothing, or an object with any of: ${keys}.`);
  for (const [key, value] of Object.entries(settings)) {
    if (!Object.hasOwn(FAULTS, key))
      throw new TypeError(`it returned the unknown key "${key}". Use: ${keys}.`);
    const fault = value !== undefined && FAULTS[key as keyof StepSettings](value);
    if (fault) throw new TypeError(`it returned a wrong \`${key}\`: ${fault}.`);
  }
  return settings;
}
