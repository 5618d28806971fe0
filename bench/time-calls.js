import assert from "node:assert/strict";
import { interleaved } from "./report.js";

const ROUNDS = 31;
const SAMPLE_MS = 30;
const WARM_UP_MS = 300;

/** Microseconds for one call, for each of the `callers`. Each one's answer must match `expect`. */
export async function timeCalls(callers, { name, text, expect }) {
  const samplers = {};
  for (const [label, call] of Object.entries(callers)) {
    const answer = await call(name, text);
    assert.match(answer.text ?? answer, expect, `${label} answered: ${answer.text ?? answer}`);
    const run = async (count) => {
      const start = performance.now();
      for (let done = 0; done < count; done++) await call(name, text);
      return ((performance.now() - start) * 1000) / count;
    };
    // By time and not by count, so that a slow contender does not hold up the run.
    const warm = performance.now() + WARM_UP_MS;
    while (performance.now() < warm) await run(100);
    const count = Math.ceil((SAMPLE_MS * 1000) / (await run(500)));
    samplers[label] = () => run(count);
  }
  return interleaved(samplers, ROUNDS);
}
