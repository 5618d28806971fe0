import Sequencer from "@jest/test-sequencer";

/** These files are short, but slow, since they wait for other processes. */
const SLOW = /examples|released|guides|stdio|lifecycle|[\\/](?:cli|plugin|scripts)[\\/]/;

/** Jest starts with the slowest files. On a fresh clone it has no timings, and would go by their size alone. */
export default class extends Sequencer {
  async sort(tests) {
    const sorted = await super.sort(tests);
    if (sorted.some(({ duration }) => duration)) return sorted;
    return sorted.sort((a, b) => SLOW.test(b.path) - SLOW.test(a.path));
  }
}
