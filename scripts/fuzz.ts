// Tries the dispatcher's properties on new random cases: npm run fuzz -- [seconds for each property] [seed]
import fc from "fast-check";
import { properties } from "../test/arguments/properties.js";

const seconds = Number(process.argv[2] ?? 60);
const seed = Number(process.argv[3] ?? Date.now() % 2 ** 31);
console.log(`seed ${seed}, ${seconds} s for each property`);

for (const [name, property] of Object.entries(properties)) {
  const run = await fc.check<unknown>(property, {
    seed,
    numRuns: 1e9,
    interruptAfterTimeLimit: seconds * 1000,
  });
  console.log(`${run.failed ? "FAILED" : "ok"}: ${name} (${run.numRuns} schemas)`);
  if (run.failed) {
    console.log(JSON.stringify(run.counterexample), run.errorInstance);
    process.exitCode = 1;
  }
}
