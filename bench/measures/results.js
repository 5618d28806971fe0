import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import toolcrib from "toolcrib/plugin";
import { writeProject } from "../projects.js";
import { checkBudget, interleaved, printRatios } from "../report.js";

const SOURCE = `import { tool, toolbox, toToolBox } from "toolcrib";
class Entity { ${Array.from({ length: 30 }, (_, n) => `method${n}() {}`).join(" ")} }
class Customer extends Entity {
  name = "Kim Berg";
  email = "kim.berg@example.com";
  isActive = true;
  private passwordHash = "c2VjcmV0";
  constructor(readonly id: number) { super(); }
}
export const customers = Array.from({ length: 50_000 }, (_, id) => new Customer(id));
@toolbox class Customers {
  /** List the customers. */
  @tool list(): Customer[] { return customers; }
}
export const tools = toToolBox(new Customers());`;

export async function results() {
  const folder = writeProject("results", { "main.ts": SOURCE });
  const outfile = join(folder, "main.js");
  await build({
    entryPoints: [join(folder, "main.ts")],
    outfile,
    bundle: true,
    format: "esm",
    target: "es2022",
    packages: "external",
    plugins: [toolcrib.esbuild()],
  });
  const { customers, tools } = await import(pathToFileURL(outfile));

  const timed = (work, ending) => async () => {
    const start = performance.now();
    const text = await work();
    const time = performance.now() - start;
    if (!text.endsWith(ending)) throw new Error(`The result ends in ${text.slice(-100)}`);
    return time;
  };
  const list = async (options) => (await tools.call("list", {}, options)).text;
  const times = await interleaved(
    {
      "JSON.stringify": timed(() => JSON.stringify(customers), "}]"),
      "toolcrib, whole": timed(() => list({ maxResultChars: Infinity }), "}]"),
      "toolcrib, cut at 100,000": timed(() => list({}), "more left.]"),
    },
    31,
  );
  printRatios("A result of 50,000 entities with methods and a private member", times, "ms", "JSON.stringify");
  checkBudget(times["toolcrib, whole"] / times["JSON.stringify"], 3, "×");
  checkBudget(times["toolcrib, cut at 100,000"] / times["JSON.stringify"], 1, "×");
}
