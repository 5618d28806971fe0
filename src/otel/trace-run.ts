import { SpanKind, type Attributes } from "@opentelemetry/api";
import type { Model, ModelRequest, ModelResponse, Usage } from "../agent/model.js";
import type { RunResult } from "../agent/step.js";
import { toConventionMessage } from "./messages.js";
import { meterOf, recordUsage, tokenCounts } from "./metrics.js";
import { withSpan, type TelemetryOptions } from "./with-span.js";

const FINISH_REASONS = {
  complete: "stop",
  paused: "paused",
  "cut-off": "length",
  refused: "content_filter",
  malformed: "error",
};

/** Traces one run as an `invoke_agent` span. */
export function traceRun(
  { id, model }: { id: string; model: Model },
  run: () => Promise<RunResult<unknown>>,
  options: TelemetryOptions,
): Promise<void> {
  const { agentName } = options;
  const operation = {
    name: agentName ? `invoke_agent ${agentName}` : "invoke_agent",
    kind: SpanKind.INTERNAL,
    metrics: ["gen_ai.invoke_agent.duration"],
    dimensions: {
      ...dimensionsOf("invoke_agent", model),
      ...(agentName && { "gen_ai.agent.name": agentName }),
    },
    attributes: { "toolcrib.run.id": id },
    describe: ({ usage, steps, pending }: RunResult<unknown>): Attributes => ({
      ...usageAttributes(usage),
      "toolcrib.run.steps": steps.length,
      "toolcrib.run.pending": pending.length,
    }),
  };
  return withSpan(operation, run, options);
}

/** Traces one request to a model as a `chat` span. */
export function traceRequest(
  { model, request }: { model: Model; request: ModelRequest },
  run: () => Promise<ModelResponse>,
  options: TelemetryOptions,
): Promise<void> {
  const dimensions = dimensionsOf("chat", model);
  function describe({ id, model: answeredBy, message, stop, usage }: ModelResponse): Attributes {
    recordUsage(meterOf(options.meterProvider), usage, dimensions);
    const reason = stop === "complete" && message.calls.length > 0 ? "tool_call" : FINISH_REASONS[stop];
    return {
      ...usageAttributes(usage),
      "gen_ai.response.id": id,
      "gen_ai.response.model": answeredBy,
      "gen_ai.response.finish_reasons": [reason],
      ...(options.recordContent && {
        "gen_ai.output.messages": JSON.stringify([
          { ...toConventionMessage(message), finish_reason: reason },
        ]),
      }),
    };
  }
  const operation = {
    name: model.info ? `chat ${model.info.name}` : "chat",
    kind: SpanKind.CLIENT,
    metrics: ["gen_ai.client.inference.duration", "gen_ai.client.operation.duration"],
    dimensions,
    attributes: {
      "gen_ai.output.type": request.output && "json",
      ...(options.recordContent && contentOf(request)),
    },
    describe,
  };
  return withSpan(operation, run, options);
}

function dimensionsOf(operation: string, { info }: Model): Attributes {
  return {
    "gen_ai.operation.name": operation,
    "gen_ai.provider.name": info?.provider ?? "unknown",
    ...(info && { "gen_ai.request.model": info.name }),
  };
}

function contentOf({ instructions, messages }: ModelRequest): Attributes {
  return {
    "gen_ai.system_instructions": instructions && JSON.stringify([{ type: "text", content: instructions }]),
    "gen_ai.input.messages": JSON.stringify(messages.map(toConventionMessage)),
  };
}

function usageAttributes(usage: Usage): Attributes {
  return Object.fromEntries(tokenCounts(usage).map(([name, count]) => [`gen_ai.usage.${name}`, count]));
}
