import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { CONTENDERS } from "../contenders.js";
import { entryOf } from "../projects.js";
import { interleaved, printRatios } from "../report.js";
import { CALLS, toolFiles } from "../workload.js";

const ROUNDS = 31;
const SAMPLE_MS = 30;
const load = (name, count) => import(pathToFileURL(entryOf(name, count)));

/** The least that can be done: JSON.parse, a compiled ajv validator, the awaited method, JSON.stringify. */
function floor(definitions) {
  const ajv = new Ajv2020();
  const tools = new Map(
    toolFiles(definitions.length)[0].map(({ name, result }) => {
      const validate = ajv.compile(definitions.find((definition) => definition.name === name).parameters);
      return [name, { validate, method: new Function(`return async (args) => (${result})`)() }];
    }),
  );
  return async (name, text) => {
    const { validate, method } = tools.get(name);
    const args = JSON.parse(text);
    return validate(args) ? JSON.stringify(await method(args)) : ajv.errorsText(validate.errors);
  };
}

/** Microseconds for one call, for each of the `callers`. */
async function time(callers, { name, text, expect }) {
  const samplers = {};
  for (const [label, call] of Object.entries(callers)) {
    const answer = await call(name, text);
    assert.match(answer.text ?? answer, expect, `${label} answered: ${answer.text ?? answer}`);
    const run = async (count) => {
      const start = performance.now();
      for (let done = 0; done < count; done++) await call(name, text);
      return ((performance.now() - start) * 1000) / count;
    };
    await run(10_000);
    const count = Math.ceil((SAMPLE_MS * 1000) / (await run(2000)));
    samplers[label] = () => run(count);
  }
  return interleaved(samplers, ROUNDS);
}

export async function calls() {
  const callers = {};
  for (const name of Object.keys(CONTENDERS)) callers[name] = (await load(name, 10)).call;
  const all = { floor: floor((await load("toolcrib", 10)).tools.definitions()), ...callers };
  for (const call of [CALLS.small, CALLS.nested]) {
    printRatios(`Call from JSON text, ${call.text.length} bytes`, await time(all, call), "µs", "floor");
  }
  const refused = await time(callers, CALLS.refused);
  const [best] = Object.keys(refused)
    .filter((name) => name !== "toolcrib")
    .sort((left, right) => refused[left] - refused[right]);
  printRatios("Refused call with its feedback", refused, "µs", best);
}

export async function sets() {
  const callers = {
    "10 tools": (await load("toolcrib", 10)).call,
    "1,000 tools": (await load("toolcrib", 1000)).call,
  };
  printRatios("Call in a set", await time(callers, CALLS.small), "µs", "10 tools");
}
