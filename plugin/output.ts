import type { Diagnostic } from "../schema-gen/diagnostic.js";
import type { TextEdit } from "../schema-gen/link/text-edit.js";
import type { EmitOptions } from "./linked-file.js";

/**
 * What to make of a source file.
 * - `source`: the file as it is written, with the schemas added.
 * - `preserve`: JavaScript with the file's own imports and exports, for a bundler.
 * - `module`, `commonjs`: JavaScript for Node.
 * - `detect`: `commonjs`, unless the file has syntax that only an ES module allows.
 * - `jest-module`, `jest-commonjs`: JavaScript for jest, with `jest.mock` calls hoisted.
 */
export type OutputFormat =
  "source" | "preserve" | "module" | "commonjs" | "detect" | "jest-module" | "jest-commonjs";

/** All that the output of one file depends on. */
export interface EmitRequest {
  readonly path: string;
  readonly text: string;
  readonly edits: readonly TextEdit[];
  readonly options: EmitOptions;
  readonly format: OutputFormat;
}

/** A version 3 source map. */
export interface SourceMap {
  version: 3;
  sources: string[];
  sourcesContent: string[];
  names: string[];
  mappings: string;
}

/** The code for one file. */
export interface Output {
  readonly code: string;
  readonly map: SourceMap;
  /** The requested format, or the one that `detect` chose. */
  readonly format: OutputFormat;
  /** The specifiers of the import and export statements that are left in the code. */
  readonly imports: readonly string[];
  /** Syntax errors. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The code with its source map in a comment, as Node and Bun read it. */
export function withInlineMap({ code, map }: Pick<Output, "code" | "map">): string {
  const encoded = Buffer.from(JSON.stringify(map)).toString("base64");
  return `${code}\n//# sourceMappingURL=data:application/json;base64,${encoded}`;
}
