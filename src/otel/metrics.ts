import { metrics, type Attributes, type Meter, type MeterProvider } from "@opentelemetry/api";
import type { Usage } from "../agent/model.js";

/** The name of toolcrib's tracer and meter. */
export const SCOPE = "toolcrib";

/** The bucket boundaries that the conventions advise. */
const BUCKETS = {
  s: Array.from({ length: 14 }, (_, power) => 0.01 * 2 ** power),
  "{token}": Array.from({ length: 14 }, (_, power) => 4 ** power),
};

/** The meter to record with. It is looked up each time, since the SDK may be started later. */
export function meterOf(provider: MeterProvider = metrics): Meter {
  return provider.getMeter(SCOPE);
}

/** Records a value in a histogram. */
export function record(
  meter: Meter,
  name: string,
  unit: keyof typeof BUCKETS,
  value: number,
  dimensions: Attributes,
): void {
  meter
    .createHistogram(name, { unit, advice: { explicitBucketBoundaries: BUCKETS[unit] } })
    .record(value, dimensions);
}

/** The counts of `usage`, by the last part of their names in the conventions. */
export function tokenCounts(usage: Usage): [string, number | undefined][] {
  return Object.entries({
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    "cache_read.input_tokens": usage.cacheReadTokens,
    "cache_write.input_tokens": usage.cacheWriteTokens,
    "reasoning.output_tokens": usage.reasoningTokens,
  });
}

/** Records the tokens of one request. A server that counts none must not look like one that used none. */
export function recordUsage(meter: Meter, usage: Usage, dimensions: Attributes): void {
  for (const [name, count] of tokenCounts(usage)) {
    if (!count) continue;
    const counter = meter.createCounter(`gen_ai.client.inference.usage.${name}`, { unit: "{token}" });
    counter.add(count, { ...dimensions, "gen_ai.token.modality": "unknown" });
  }
  for (const type of ["input", "output"] as const) {
    const count = usage[`${type}Tokens`];
    if (!count) continue;
    record(meter, `gen_ai.client.inference.operation.${type}_tokens`, "{token}", count, dimensions);
    // Dashboards built on the earlier conventions read this one.
    record(meter, "gen_ai.client.token.usage", "{token}", count, {
      ...dimensions,
      "gen_ai.token.type": type,
    });
  }
}
