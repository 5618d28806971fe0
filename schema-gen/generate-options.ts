import type { Target } from "../src/dialects/check-target.js";
import type { Diagnostic } from "./diagnostic.js";

/** What to generate, and how. Each option has the meaning of the flag of `toolcrib generate`. */
export interface GenerateOptions {
  /** The folder that relative paths, and the search for a tsconfig, start from. The default is the current one. */
  readonly cwd?: string | undefined;
  /** A tsconfig, or its folder. The default is the nearest `tsconfig.json`. */
  readonly project?: string | undefined;
  /** Cover only these files and folders. */
  readonly files?: readonly string[] | undefined;
  /** Write nothing, and fail if anything would be written, linked or removed. */
  readonly check?: boolean | undefined;
  /** With `false`, no source file is edited, and a warning holds the lines to add. */
  readonly link?: boolean | undefined;
  /** With `false`, validators are left out, and are compiled when a tool is first called. */
  readonly precompile?: boolean | undefined;
  /** Report what these providers would refuse, as errors, or lose, as warnings. */
  readonly targets?: readonly Target[] | undefined;
}

/** What a run did. Paths are absolute. */
export interface GenerateResult {
  /** How many tools the covered files hold. */
  readonly tools: number;
  /** The generated files that were new or had changed. */
  readonly written: readonly string[];
  /** The source files whose links were edited. */
  readonly linked: readonly string[];
  /** The generated files that nothing needed any more. */
  readonly removed: readonly string[];
  readonly warnings: readonly Diagnostic[];
}
