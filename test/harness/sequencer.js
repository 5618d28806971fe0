import Sequencer from "@jest/test-sequencer";

/** These files are short, but slow. */
const SLOW =
  /(?:examples|released|guides|properties|large-types)\.test|[\\/](?:cli|plugin|scripts)[\\/][^\\/]+$/;
/** These collect garbage, which takes seconds in a worker that has run many files. */
const FIRST = /memory\.test/;

/** Jest starts with the slowest files. On a fresh clone it has no timings, and would go by their size alone. */
export default class extends Sequencer {
  async sort(tests) {
    const sorted = await super.sort(tests);
    const hasTimings = sorted.some(({ duration }) => duration);
    const rank = ({ path }) => (FIRST.test(path) ? 0 : !hasTimings && SLOW.test(path) ? 1 : 2);
    return sorted.sort((a, b) => rank(a) - rank(b));
  }
}
