import { writeSync } from "node:fs";
import { formatDiagnostic, GenerateError } from "../schema-gen/generate-error.js";
import type { Freshness } from "./cache/freshness.js";
import type { OutputFormat } from "./output.js";
import { transformFile, type Transformed } from "./transform.js";

const printed = new Set<string>();

/** `transformFile` for a host with no way to report diagnostics: it prints warnings, and throws on errors. */
export function compileOrThrow(path: string, format: OutputFormat, freshness?: Freshness): Transformed {
  const result = transformFile(path, format, freshness);
  for (const warning of result.warnings.map((each) => formatDiagnostic(each))) {
    // `console` is asynchronous on the thread of Node's module hooks, and may be lost at exit.
    if (!printed.has(warning)) writeSync(2, `${warning}\n`);
    printed.add(warning);
  }
  if (result.errors.length === 0) return result;
  const error = new GenerateError(result.errors);
  // The positions that matter are in the message. Our own stack and fields would bury them.
  error.stack = `${error.name}: ${error.message}`;
  throw Object.defineProperty(error, "diagnostics", { enumerable: false });
}
