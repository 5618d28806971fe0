// The code cache holds the modules that this loads, and the functions that it runs. None of them may call `import()`.
const { mkdirSync, symlinkSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const transformer = require("toolcrib/jest").default;

const SOURCE = `import { tool, toolbox } from "toolcrib";
interface Order { id: string; sizes?: ("small" | "large")[] }
@toolbox
export class Shop {
  /** Places an order. */
  @tool async place(order: Order, count = 1) { return { ...order, count }; }
}`;
const compilerOptions = { module: "nodenext", lib: ["es2022"], types: [], strict: true };

const path = (name) => join(process.argv[2], name);
mkdirSync(path("node_modules"));
symlinkSync(join(__dirname, "../.."), path("node_modules/toolcrib"), "junction");
writeFileSync(path("tsconfig.json"), JSON.stringify({ compilerOptions }));
writeFileSync(path("shop.ts"), SOURCE);
for (const supportsStaticESM of [true, false])
  transformer.process(SOURCE, path("shop.ts"), { supportsStaticESM });
