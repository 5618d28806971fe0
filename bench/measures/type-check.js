// What the comparison of parameter types with the generated files adds to a run of tsc.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BENCH, node, sourcesOf, TOOLCRIB } from "../projects.js";
import { interleaved, milliseconds, printRatios } from "../report.js";

const ROUNDS = 5;
const TSC = join(BENCH, "node_modules/typescript/bin/tsc");

/** A copy of a generated project in which the generated files record no types. */
function withoutComparison(dir) {
  const copy = `${dir}-unchecked`;
  rmSync(copy, { recursive: true, force: true });
  cpSync(dir, copy, { recursive: true });
  for (const name of readdirSync(copy).filter((file) => file.endsWith(".tools.ts"))) {
    const text = readFileSync(join(copy, name), "utf8");
    const plain = text.replace(/ToolboxSchemas<\{\n[^]*?\n\}>/g, "ToolboxSchemas");
    if (plain === text) throw new Error(`${name} records no parameter types.`);
    writeFileSync(join(copy, name), plain);
  }
  return copy;
}

export async function typeCheck() {
  for (const count of [100, 1000]) {
    const dir = sourcesOf("toolcrib", count, "-types");
    node([TOOLCRIB, "generate"], dir);
    const check = (folder) => () => milliseconds(() => node([TSC, "--noEmit"], folder));
    const samplers = { "without the comparison": check(withoutComparison(dir)), "with it": check(dir) };
    const times = await interleaved(samplers, ROUNDS);
    printRatios(`tsc --noEmit on ${count} tools`, times, "ms", "without the comparison");
  }
}
