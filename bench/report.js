export function median(values) {
  return values.toSorted((left, right) => left - right)[values.length >> 1];
}

/** Takes each contender's sample in turn, round after round, so that drift hits all alike. Gives the medians. */
export async function interleaved(samplers, rounds) {
  const entries = Object.entries(samplers).map(([name, sample]) => ({ name, sample, values: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const entry of round % 2 ? entries.toReversed() : entries) entry.values.push(await entry.sample());
  }
  return Object.fromEntries(entries.map(({ name, values }) => [name, median(values)]));
}

export function milliseconds(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** Prints figures with their ratio to the one named `base`. */
export function printRatios(title, figures, unit, base) {
  console.log(`\n${title}`);
  for (const [name, figure] of Object.entries(figures)) {
    const amount = figure.toFixed(figure < 10 ? 2 : figure < 100 ? 1 : 0);
    console.log(
      `  ${name.padEnd(26)}${amount.padStart(8)} ${unit}  ${(figure / figures[base]).toFixed(2).padStart(7)}× ${base}`,
    );
  }
}

/** Prints whether a figure is within its budget. A miss makes the run end with status 1. */
export function checkBudget(figure, limit, unit) {
  const met = figure <= limit;
  console.log(`  Budget ${met ? "met" : "MISSED"}: ${figure.toFixed(2)}${unit}, of at most ${limit}${unit}`);
  if (!met) process.exitCode = 1;
}
