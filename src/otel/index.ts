import { context, propagation, trace } from "@opentelemetry/api";
import type { AgentOptions } from "../agent/options.js";
import { checkOptionKeys } from "../json/option-keys.js";
import { traceCall } from "./trace-call.js";
import { traceRequest, traceRun } from "./trace-run.js";
import type { TelemetryOptions } from "./with-span.js";

export type { TelemetryOptions };

/** Settings to spread into any policy. An agent uses all, and a toolbox, server or framework the first three. */
export type Telemetry = Pick<
  AgentOptions,
  "instrument" | "injectTraceContext" | "annotateTrace" | "instrumentRun" | "instrumentRequest"
>;

/**
 * OpenTelemetry spans and metrics for tool calls, model requests and runs, by the GenAI semantic conventions.
 *
 * @example
 * new Agent({ model, tools, ...telemetry({ agentName: "support" }) });
 */
export function telemetry(options: TelemetryOptions = {}): Telemetry {
  checkOptionKeys(options, ["recordContent", "agentName", "tracerProvider", "meterProvider"], "telemetry");
  return {
    instrument: (call, run) => traceCall(call, run, options),
    injectTraceContext() {
      const headers = {};
      propagation.inject(context.active(), headers);
      return headers;
    },
    annotateTrace: (attributes) => void trace.getActiveSpan()?.setAttributes(attributes),
    instrumentRun: (about, run) => traceRun(about, run, options),
    instrumentRequest: (about, run) => traceRequest(about, run, options),
  };
}
