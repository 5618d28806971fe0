// A workspace in which the toolbox of fixtures/refunds takes its parameter type from another package.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { project, tsconfig, write } from "./project.js";

/** The position of the `throw`, and that of the parameter, in refunds.ts. */
export const THROWN_AT = /refunds\.ts:9:\d+/;
export const ERROR_AT = /refunds\.ts:8:10 - error: .*function/;

/** Without the types of Node and the DOM, the compiler starts in half the time. */
export const SMALL = { lib: ["es2022"], types: [] };

/** `folder` is the application, which gets `files`. At first the type has one property, `amount`. */
export function workspace(files = {}, { type = "module" } = {}) {
  const root = project({
    fixtures: [],
    files: { "dto/package.json": { name: "dto", type, main: "index.ts" } },
  });
  const folder = join(root, "app");
  cpSync(join(import.meta.dirname, "fixtures/refunds"), folder, { recursive: true });
  write(folder, {
    "package.json": { private: true, type },
    "tsconfig.json": tsconfig("standard", SMALL),
    ...files,
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(join(root, "dto"), join(folder, "node_modules/dto"));

  const setType = (member) => write(root, { "dto/refund.ts": `export interface Refund { ${member} }\n` });
  write(root, { "dto/index.ts": 'export type * from "./refund.js";\n' });
  setType("amount: number");
  const edit = (name, from, to) =>
    write(folder, { [name]: readFileSync(join(folder, name), "utf8").replace(from, to) });
  return {
    root,
    folder,
    edit,
    renameProperty: (name) => setType(`${name}: number`),
    /** Makes the parameter one that no model can send. */
    breakTool: () => edit("src/refunds.ts", "_refund: Refund", "_refund: () => Refund"),
  };
}
