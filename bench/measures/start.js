import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CONTENDERS } from "../contenders.js";
import { entryOf, node, writeProject } from "../projects.js";
import { checkBudget, interleaved, milliseconds, printRatios } from "../report.js";
import { CALLS } from "../workload.js";

const { name, text, expect } = CALLS.small;

export async function start() {
  const bare = join(writeProject("bare", { "main.js": 'console.log("ready");' }), "main.js");
  const samplers = { bare: () => milliseconds(() => node([bare])) };
  for (const contender of Object.keys(CONTENDERS)) {
    const main = join(entryOf(contender, 100), "../main.js");
    const first = `await call(${JSON.stringify(name)}, ${JSON.stringify(text)})`;
    writeFileSync(
      main,
      `import { call } from "./index.js";\nconst answer = ${first};\nconsole.log(answer.text ?? answer);`,
    );
    assert.match(node([main]), expect);
    samplers[contender] = () => milliseconds(() => node([main]));
  }
  const { bare: base, ...totals } = await interleaved(samplers, 21);
  const above = Object.fromEntries(
    Object.entries(totals).map(([contender, total]) => [contender, total - base]),
  );
  printRatios(
    `Start to first result, 100 tools, above bare Node's ${base.toFixed(0)} ms`,
    above,
    "ms",
    "zod",
  );
  checkBudget(above.toolcrib / above.zod, 0.7, "×");
}
