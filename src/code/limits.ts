/** The limits on one run of a model's code. The policy's `timeoutMs` limits its whole duration, waiting included. */
export interface CodeLimits {
  /** How much CPU time the code may use. Waiting for tools or for a core does not count. The default is 5,000. */
  readonly maxComputeMs: number;
  /** The sandbox's memory, from 16 MiB to 2 GiB. One tool's result may take an eighth of it. The default is 128 MiB. */
  readonly maxMemoryBytes: number;
  /** How long the returned value may be as JSON, and how much may be logged. The default is 1,000,000 each. */
  readonly maxOutputChars: number;
  /** How many tool calls the code may make. The default is 500. */
  readonly maxCalls: number;
  /** How many of them may run at once. The default is 16. */
  readonly concurrency: number;
  /** A run waits its turn while this many are under way in the process. The default is 16. */
  readonly maxRuns: number;
}

const MIB = 1024 * 1024;

const RANGES: Readonly<Record<keyof CodeLimits, { usual: number; least: number; most: number }>> = {
  maxComputeMs: { usual: 5000, least: 1, most: 2 ** 31 - 1 },
  // What the WebAssembly build of QuickJS accepts.
  maxMemoryBytes: { usual: 128 * MIB, least: 16 * MIB, most: 2048 * MIB },
  maxOutputChars: { usual: 1_000_000, least: 1, most: 256 * MIB },
  maxCalls: { usual: 500, least: 0, most: 1_000_000 },
  concurrency: { usual: 16, least: 1, most: 1_000_000 },
  maxRuns: { usual: 16, least: 1, most: 1_000_000 },
};

/** The options that are limits. */
export const LIMIT_NAMES = Object.keys(RANGES);

/** The limits among `options`, with defaults. Throws on one that is out of range. */
export function limitsOf(options: { readonly [Key in keyof CodeLimits]?: number | undefined }): CodeLimits {
  const limit = (key: keyof CodeLimits): number => {
    const { usual, least, most } = RANGES[key];
    const value = options[key] ?? usual;
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    throw new TypeError(`codeMode: \`${key}\` must be a whole number from ${least} to ${most}.`);
  };
  return {
    maxComputeMs: limit("maxComputeMs"),
    maxMemoryBytes: limit("maxMemoryBytes"),
    maxOutputChars: limit("maxOutputChars"),
    maxCalls: limit("maxCalls"),
    concurrency: limit("concurrency"),
    maxRuns: limit("maxRuns"),
  };
}
