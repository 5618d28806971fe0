import { pathToFileURL } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import { CONTENDERS } from "../contenders.js";
import { entryOf } from "../projects.js";
import { checkBudget, printRatios } from "../report.js";
import { timeCalls } from "../time-calls.js";
import { CALLS, toolFiles } from "../workload.js";

const load = (name, count) => import(pathToFileURL(entryOf(name, count)));

/** The hand-written minimum: JSON.parse, a compiled ajv validator, the awaited method, JSON.stringify. */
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

export async function calls() {
  const callers = {};
  for (const name of Object.keys(CONTENDERS)) callers[name] = (await load(name, 10)).call;
  const all = { floor: floor((await load("toolcrib", 10)).tools.definitions()), ...callers };
  for (const [call, budget] of [
    [CALLS.small, 2.4],
    [CALLS.nested, 1.4],
  ]) {
    const times = await timeCalls(all, call);
    printRatios(`Call from JSON text, ${call.text.length} bytes`, times, "µs", "floor");
    checkBudget(times.toolcrib / times.floor, budget, "×");
  }
  const refused = await timeCalls(callers, CALLS.refused);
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
  const times = await timeCalls(callers, CALLS.small);
  printRatios("Call in a set of generated toolboxes", times, "µs", "10 tools");
  checkBudget(times["1,000 tools"] / times["10 tools"], 1.25, "×");
}
