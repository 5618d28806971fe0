import {
  context,
  SpanStatusCode,
  trace,
  type Attributes,
  type Context,
  type MeterProvider,
  type SpanKind,
  type TracerProvider,
} from "@opentelemetry/api";
import { meterOf, record, SCOPE } from "./metrics.js";

/** The settings of `telemetry`. */
export interface TelemetryOptions {
  /** Records arguments, results, messages and instructions. They may hold personal data, so the default is `false`. */
  readonly recordContent?: boolean | undefined;
  /** The name of the agent, for the spans of its runs. */
  readonly agentName?: string | undefined;
  /** The default is the global provider. */
  readonly tracerProvider?: TracerProvider | undefined;
  /** The default is the global provider. */
  readonly meterProvider?: MeterProvider | undefined;
}

/** One operation to trace. */
interface Operation<T> {
  readonly name: string;
  readonly kind: SpanKind;
  readonly parent?: Context;
  /** The histograms of its durations. */
  readonly metrics: readonly string[];
  /** Attributes with few possible values, which go on the metric as well. */
  readonly dimensions: Attributes;
  readonly attributes: Attributes;
  /** The attributes that its outcome adds. `error.type` marks the span as failed. */
  describe(outcome: T): Attributes;
}

/** Does `run` with a new span active, and records how long it took. */
export async function withSpan<T>(
  { name, kind, parent = context.active(), metrics, dimensions, attributes, describe }: Operation<T>,
  run: () => Promise<T>,
  options: TelemetryOptions,
): Promise<void> {
  const tracer = (options.tracerProvider ?? trace).getTracer(SCOPE);
  const span = tracer.startSpan(name, { kind, attributes: { ...dimensions, ...attributes } }, parent);
  const started = performance.now();
  const end = (outcome: Attributes): void => {
    const errorType = outcome["error.type"];
    span.setAttributes(outcome);
    if (errorType) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end();
    const seconds = (performance.now() - started) / 1000;
    const all = { ...dimensions, ...(errorType && { "error.type": errorType }) };
    for (const metric of metrics) record(meterOf(options.meterProvider), metric, "s", seconds, all);
  };
  // An error's message may quote content, so only its type is recorded.
  await context.with(trace.setSpan(parent, span), run).then(
    (outcome) => end(describe(outcome)),
    (error: unknown) => end({ "error.type": typeOf(error) }),
  );
}

/** An `AgentError`'s kind, an HTTP status, or the error's class. The SDKs' errors all have the `name` "Error". */
function typeOf(error: unknown): string {
  const { kind, status, statusCode, name, constructor } = Object(error) as Record<string, unknown>;
  const className = name === "Error" && typeof constructor === "function" ? constructor.name : name;
  return String(kind ?? status ?? statusCode ?? (className || "_OTHER"));
}
