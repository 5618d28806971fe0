// Generates and type-checks the `ts` blocks of the pages, as a user of the built package would.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { generate, GenerateError } from "toolcrib/schema-gen";
import { ts } from "ts-json-schema-generator";
import type { Block, Page } from "./read-page.js";

type Pages = Map<string, Page>;
/** The blocks, by the file that each was written to. */
type WrittenBlocks = Map<string, Block & { page: string }>;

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

async function generatorErrors(folder: string, written: WrittenBlocks): Promise<string[]> {
  try {
    await generate({ cwd: folder });
    return [];
  } catch (error) {
    if (!(error instanceof GenerateError)) throw error;
    return error.diagnostics.map(
      ({ file, line = 1, severity, message, remedy }) =>
        `${file ? placeOf(written, file, line) : "tsconfig.json"} - ${severity}: ${message}\n  ${remedy}`,
    );
  }
}

function typeErrors(folder: string, written: WrittenBlocks): string[] {
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, folder);
  // Nest's decorators are of the experimental kind.
  return [false, true].flatMap((experimentalDecorators) => {
    const files = [...written]
      .filter(([, { text }]) => text.includes('from "@nestjs/') === experimentalDecorators)
      .map(([file]) => file);
    if (files.length === 0) return [];
    const program = ts.createProgram(files, { ...options, experimentalDecorators });
    return ts.getPreEmitDiagnostics(program).map(({ file, start = 0, messageText }) => {
      const place =
        file && placeOf(written, file.fileName, file.getLineAndCharacterOfPosition(start).line + 1);
      return `${place ?? "tsconfig.json"} - error: ${ts.flattenDiagnosticMessageText(messageText, "\n")}`;
    });
  });
}

/** The errors in the pages' blocks. */
export async function compileBlocks(pages: Pages, checkout: string): Promise<string[]> {
  // Inside the checkout, "toolcrib" resolves through the `exports` of package.json, as it does for a user.
  mkdirSync(join(checkout, "build"), { recursive: true });
  const folder = mkdtempSync(join(checkout, "build", "docs-"));
  try {
    const written = writeBlocks(pages, folder);
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
    return [...new Set([...(await generatorErrors(folder, written)), ...typeErrors(folder, written)])];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
