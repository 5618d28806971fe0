// The model and the tools as a workflow sees them: each request and each call is an activity.
import { ActivityFailure, isCancellation, proxyActivities } from "@temporalio/workflow";
import type { Model } from "../agent/model.js";
import type { Call, ResolvedTool } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { failed, ToolResult } from "../call/tool-result.js";
import { OwnBox } from "../toolbox/own-box.js";
import { BACKOFF, TOOL_ATTEMPTS, type AgentActivities } from "./contract.js";
import { fitPayload, tooLarge } from "./fit-payload.js";

/** About a day's worth. */
const MODEL_ATTEMPTS = 1500;
const HEARTBEAT_TIMEOUT_MS = 30_000;
/** The worker's policy limits a tool's time. This only has to be longer. */
const LONGEST_ACTIVITY = "24 hours";
const NO_TOOLS: readonly ToolDefinition[] = [];

interface Settings {
  readonly data?: unknown;
  readonly heartbeatTimeoutMs?: number | undefined;
  readonly maxModelAttempts?: number | undefined;
  readonly maxHistoryChars?: number | undefined;
}

/** Both the model and the toolbox of an agent in a workflow. It lists no tools, since the worker adds those to each request. */
export class WorkerProxy extends OwnBox implements Model {
  /** The tools in the model's last turn that are safe to repeat. */
  private repeatable: readonly string[] = [];

  constructor(private readonly settings: Settings) {
    super({ owner: "the Temporal worker", isFixed: false });
  }

  readonly generate: Model["generate"] = async ({ instructions, messages, step, output }) => {
    const { data, maxHistoryChars, maxModelAttempts = MODEL_ATTEMPTS } = this.settings;
    const rest = { instructions, step, output, data };
    const fitted = fitPayload(messages, rest, maxHistoryChars);
    if (!fitted) throw tooLarge();
    const { response, repeatable } = await this.#activities(maxModelAttempts).toolcribAskModel({
      ...rest,
      messages: fitted,
    });
    this.repeatable = repeatable;
    return response;
  };

  definitions(): readonly ToolDefinition[] {
    return NO_TOOLS;
  }

  protected findTool(name: string): ResolvedTool {
    const definition = { name, description: "", parameters: {} };
    return {
      definition,
      tool: { definition, options: {}, forward: (call) => this.#call(call) },
      levels: [],
    };
  }

  async #call({
    name,
    input,
    options,
    id,
    calledAs,
    nullAsAbsent = false,
    answer,
  }: Call<unknown>): Promise<ToolResult> {
    const isRepeatable = this.repeatable.includes(name);
    try {
      const outcome = await this.#activities(isRepeatable ? TOOL_ATTEMPTS : 1).toolcribCallTool({
        name,
        input,
        callId: options.callId,
        id,
        data: this.settings.data,
        calledAs,
        nullAsAbsent,
        answer,
        isRepeatable,
      });
      return outcome.ok
        ? ToolResult.success(name, outcome.text, outcome)
        : failed(name, outcome.kind, outcome.text, outcome);
    } catch (cause) {
      if (isCancellation(cause))
        return failed(name, "aborted", "The call was cancelled; its work may still have happened.");
      if (!(cause instanceof ActivityFailure)) throw cause;
      const message =
        "The worker gave no result for this call; its work may still have happened, so check before you repeat it.";
      return failed(name, "timeout", message, { cause });
    }
  }

  #activities(maximumAttempts: number): AgentActivities {
    return proxyActivities<AgentActivities>({
      startToCloseTimeout: LONGEST_ACTIVITY,
      heartbeatTimeout: this.settings.heartbeatTimeoutMs ?? HEARTBEAT_TIMEOUT_MS,
      retry: { ...BACKOFF, maximumAttempts },
    });
  }
}
