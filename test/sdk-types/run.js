// Generates tools over the parameter types of real SDKs: `node test/sdk-types/run.js [--verbose] [sdk...]`.
// At least 95% must generate, and each schema must agree with the compiler on sample values and faulty variants of them.
import { Ajv2020 } from "ajv/dist/2020.js";
import { execFileSync, execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { literalOf, mutationOf, sampleOf, seededRandom } from "./samples.js";
import { SDKS } from "./sdks.js";

const MIN_SHARE = 0.95;
/** One sample for each chance that an optional property is present. */
const SHARES = [0, 0.3, 0.6, 1, 1, 2];
const MUTANTS_PER_SAMPLE = 3;

const here = import.meta.dirname;
const { values, positionals } = parseArgs({
  options: { verbose: { type: "boolean" } },
  allowPositionals: true,
});
if (!existsSync(join(here, "node_modules"))) {
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", { cwd: here, stdio: "inherit" });
}
execFileSync(process.execPath, ["scripts/build.js", "--if-stale"], {
  cwd: join(here, "../.."),
  stdio: "inherit",
});
const { askCompiler, buildTools, toolOf } = await import("./project.js");

const total = { cases: 0, generated: 0, values: 0, wrong: 0 };
for (const name of positionals.length > 0 ? positionals : Object.keys(SDKS)) {
  const counts = await checkSdk(name, SDKS[name]);
  for (const key of Object.keys(total)) total[key] += counts[key];
}
console.log(summary("total", total));
process.exit(total.wrong > 0 || total.generated < MIN_SHARE * total.cases ? 1 : 0);

async function checkSdk(name, sdk) {
  // Prisma would otherwise ask its makers' server for a newer version.
  if (sdk.prepare) execSync(sdk.prepare, { cwd: here, env: { ...process.env, CHECKPOINT_DISABLE: "1" } });
  const { folder, box, calls, refused, warnings } = await buildTools(name, sdk);
  const cases = sdk.cases.filter((each) => !refused.has(each.name));
  const schemas = new Map(box.definitions().map(({ name, parameters }) => [name, parameters]));
  const trials = [];
  for (const each of cases) trials.push(...(await trialsOf(each, schemas.get(each.name), box, calls)));
  const types = cases.map(({ type, meant = type }) => meant);
  const { errors, properties } = askCompiler(folder, sdk.header, types, trials);

  const wrong = trials.flatMap(({ tool, literal, refusal, args }, index) => {
    if (Boolean(refusal) === Boolean(errors[index])) return [];
    if (refusal && fitsIfOpen(schemas.get(tool), args)) return [];
    const who = refusal
      ? `only the tool refuses (${refusal})`
      : `only the compiler refuses (${errors[index]})`;
    return [`${tool}: ${who.slice(0, 600)}: ${literal.slice(0, 600)}`];
  });
  cases.forEach(({ name: tool }, index) => {
    const schema = JSON.stringify(schemas.get(tool));
    const said = warnings
      .filter(({ message }) => toolOf(message) === tool)
      .map(({ message }) => message)
      .join();
    const lost = properties[index].filter((key) => !schema.includes(`"${key}":`) && !said.includes(key));
    if (lost.length > 0) wrong.push(`${tool}: lost ${lost.join(", ")} without a warning`);
  });

  const counts = {
    cases: sdk.cases.length,
    generated: cases.length,
    values: trials.length,
    wrong: wrong.length,
  };
  const largest = Math.max(...[...schemas.values()].map((schema) => JSON.stringify(schema).length));
  console.log(`${summary(name, counts)}, largest schema ${Math.round(largest / 1000)} kB`);
  for (const message of refused.values()) console.log(`  refused: ${message}`);
  for (const message of wrong) console.log(`  WRONG: ${message}`);
  if (values.verbose) for (const { message } of warnings) console.log(`  warning: ${message}`);
  return counts;
}

/** Calls a tool with samples and their mutants. Each trial has what the method got or would get, and the refusal if any. */
async function trialsOf({ name, type, meant = type }, schema, box, calls) {
  const random = seededRandom(20_260_101);
  // A parameter that is no plain object is sent under its name.
  const isNamed = Object.keys(schema.properties ?? {}).join() === "params";
  const call = async (value) => {
    const args = isNamed ? { params: value } : value;
    const result = await box.call(name, JSON.stringify(args), { repair: false });
    return result.ok ? { received: calls.pop() } : { refusal: result.text, args };
  };
  const trials = [];
  const add = (value, { refusal, args } = {}) =>
    trials.push({ tool: name, type: meant, literal: literalOf(value), refusal, args });
  for (const share of SHARES) {
    const sample = sampleOf(
      isNamed ? { ...schema.properties.params, $defs: schema.$defs } : schema,
      random,
      share,
    );
    const { received, refusal } = await call(sample);
    if (refusal) throw new Error(`The sample for ${name} does not fit its schema: ${refusal}`);
    add(received);
    for (let count = 0; count < MUTANTS_PER_SAMPLE; count++) {
      const mutate = mutationOf(sample, random);
      const outcome = mutate && (await call(mutate(sample)));
      if (outcome) add(outcome.refusal ? mutate(received) : outcome.received, outcome);
    }
  }
  return trials;
}

/** The compiler lets a literal of a union mix the properties of several members. Closed schemas refuse that on purpose. */
function fitsIfOpen(schema, args) {
  const open = JSON.stringify(schema, (key, value) =>
    key === "additionalProperties" && value === false ? undefined : value,
  );
  return new Ajv2020({ strict: false, validateFormats: false }).validate(JSON.parse(open), args);
}

function summary(name, { cases, generated, values, wrong }) {
  return `${name}: ${generated} of ${cases} generated, ${values} values checked, ${wrong} wrong`;
}
