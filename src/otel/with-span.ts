import {
  context,
  metrics,
  SpanStatusCode,
  trace,
  type Attributes,
  type Context,
  type MeterProvider,
  type SpanKind,
  type TracerProvider,
} from "@opentelemetry/api";

const SCOPE = "toolcrib";

/** The bucket boundaries that the conventions advise. */
const BUCKETS = {
  s: Array.from({ length: 14 }, (_, power) => 0.01 * 2 ** power),
  "{token}": Array.from({ length: 14 }, (_, power) => 4 ** power),
};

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
  /** The histogram of its durations. */
  readonly metric: string;
  /** Attributes with few possible values, which go on the metric as well. */
  readonly dimensions: Attributes;
  readonly attributes: Attributes;
  /** The attributes that its outcome adds. `error.type` marks the span as failed. */
  describe(outcome: T): Attributes;
}

/** Does `run` with a new span active, and records how long it took. */
export async function withSpan<T>(
  { name, kind, parent = context.active(), metric, dimensions, attributes, describe }: Operation<T>,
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
    record(metric, "s", seconds, { ...dimensions, ...(errorType && { "error.type": errorType }) }, options);
  };
  // An error's message may quote content, so only its type is recorded.
  await context.with(trace.setSpan(parent, span), run).then(
    (outcome) => end(describe(outcome)),
    (error: unknown) => end({ "error.type": typeOf(error) }),
  );
}

/** Records a value in a histogram. The meter is looked up each time, since the SDK may be started later. */
export function record(
  name: string,
  unit: keyof typeof BUCKETS,
  value: number,
  dimensions: Attributes,
  options: TelemetryOptions,
): void {
  const meter = (options.meterProvider ?? metrics).getMeter(SCOPE);
  meter
    .createHistogram(name, { unit, advice: { explicitBucketBoundaries: BUCKETS[unit] } })
    .record(value, dimensions);
}

/** An `AgentError`'s kind, an HTTP status, or the name of the error's class. */
function typeOf(error: unknown): string {
  const { kind, status, name } = Object(error) as Record<string, unknown>;
  return String(kind ?? status ?? name ?? "_OTHER");
}
