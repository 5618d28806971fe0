// Generates and type-checks the `ts` blocks of the pages, as a user of the built package would.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Block, Page } from "./read-page.js";

type Pages = Map<string, Page>;
/** The blocks, by the file that each was written to. */
type WrittenBlocks = Map<string, Block & { page: string }>;

const COMMAND = join(import.meta.dirname, "../../dist/esm/cli/main.js");
const TSC = join(import.meta.dirname, "../../node_modules/typescript-7/bin/tsc");
const compilerOptions = {
  target: "es2022",
  lib: ["es2023", "esnext.disposable", "dom", "dom.iterable", "dom.asynciterable"],
  module: "nodenext",
  moduleDetection: "force",
  types: ["node"],
  strict: true,
  skipLibCheck: true,
  noEmit: true,
};

/** Writes each block to a file, and returns the blocks by file. */
function writeBlocks(pages: Pages, folder: string): WrittenBlocks {
  const written: WrittenBlocks = new Map();
  let folders = 0;
  for (const [page, { blocks }] of pages) {
    const named = new Map<string, Block>();
    let own = join(folder, String(folders++));
    const write = (name: string, block: Block): void => {
      mkdirSync(dirname(join(own, name)), { recursive: true });
      writeFileSync(join(own, name), block.text);
      written.set(join(own, name), { ...block, page });
    };
    for (const block of blocks.filter(({ language }) => language === "ts")) {
      // A file that is shown again replaces the first one for the blocks after it, and both are checked.
      if (block.name && named.delete(block.name)) {
        own = join(folder, String(folders++));
        for (const [name, earlier] of named) write(name, earlier);
      }
      if (block.name) named.set(block.name, block);
      write(block.name ?? `line-${block.line}.ts`, block);
    }
  }
  return written;
}

/** Where a line of a written file is in the docs. Linking may have put an import above it. */
function placeOf(written: WrittenBlocks, file: string, line: number): string {
  const block = written.get(resolve(file));
  if (!block) return `${written.get(resolve(file).replace(".tools.", "."))?.page ?? file}:1`;
  const before = block.text.split("\n");
  const after = readFileSync(file, "utf8").split("\n");
  const firstChange = after.findIndex((text, index) => text !== before[index]);
  const added = line > firstChange + 1 ? after.length - before.length : 0;
  return `${block.page}:${block.line + line - 1 - added}`;
}

function generate(folder: string, written: WrittenBlocks): string[] {
  const run = spawnSync(process.execPath, [COMMAND, "generate"], { cwd: folder, encoding: "utf8" });
  if (run.status === 0) return [];
  const report = `${run.stderr}${run.stdout}`.replace(
    /^(\S+\.[cm]?ts):(\d+):\d+/gm,
    (_, file: string, line: string) => placeOf(written, resolve(folder, file), Number(line)),
  );
  return [report.trim() || "`toolcrib generate` failed."];
}

function typeCheck(folder: string, written: WrittenBlocks, experimentalDecorators: boolean): string[] {
  // Nest's decorators are of the experimental kind.
  const files = [...written]
    .filter(([, { text }]) => text.includes('from "@nestjs/') === experimentalDecorators)
    .map(([file]) => file);
  if (files.length === 0) return [];
  const config = { compilerOptions: { ...compilerOptions, experimentalDecorators }, files };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  const run = spawnSync(process.execPath, [TSC, "--pretty", "false"], { cwd: folder, encoding: "utf8" });
  if (run.status === 0) return [];
  const report = `${run.stderr}${run.stdout}`.replace(
    /^(\S+)\((\d+),\d+\): error TS\d+/gm,
    (_, file: string, line: string) => `${placeOf(written, resolve(folder, file), Number(line))} - error`,
  );
  return (report.trim() || "`tsc` failed.").split(/\n(?=\S)/);
}

/** The errors in the pages' blocks. `folder` must be inside the package. */
export function compileBlocks(pages: Pages, folder: string): string[] {
  const written = writeBlocks(pages, folder);
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const errors = generate(folder, written);
  return [...new Set([...errors, ...typeCheck(folder, written, false), ...typeCheck(folder, written, true)])];
}
