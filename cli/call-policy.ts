import { createInterface } from "node:readline";
import type { Middleware, Policy, ToolCall } from "../src/call/policy.js";
import { formatInput } from "../src/display/index.js";
import { UsageError, type FlagValues } from "./command.js";
import { note } from "./terminal.js";

/** The flags of every command that runs tools. */
export const policyFlags = {
  yes: { type: "boolean", short: "y" },
  timeout: { type: "string" },
  data: { type: "string" },
  "no-repair": { type: "boolean" },
  "expose-errors": { type: "boolean" },
} as const;

/** Their lines in `--help`. */
export const POLICY_HELP = `  -y, --yes            Approve every call that needs approval
  --timeout <ms>       Stop a tool after this many milliseconds
  --data <json>        Give tools this value as context.data
  --no-repair          Refuse arguments that would be repaired
  --expose-errors      Put the message of any error that a tool throws in its result`;

function ask(call: ToolCall): Promise<boolean> {
  // Show the arguments in full, without the tool's own display, so that the user sees exactly what will run.
  note(formatInput(call, { style: "plain", maxChars: Infinity }));
  return new Promise((resolve) => {
    // With `terminal: false`, Ctrl-C still raises SIGINT.
    const lines = createInterface({ input: process.stdin, terminal: false, signal: call.signal });
    process.stderr.write("Run this call? [y/N] ");
    lines.once("close", () => resolve(false));
    lines.once("line", (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      lines.close();
    });
  });
}

function askOneAtATime(): (call: ToolCall) => Promise<boolean> {
  let last = Promise.resolve(false);
  return (call) =>
    (last = last.then(() => !call.signal?.aborted && !process.stdin.readableEnded && ask(call)));
}

// This is middleware because an approver that refuses would override the module's own approver.
const explainDenial: Middleware = async (_call, next) => {
  const result = await next();
  if (!result.ok && result.error.kind === "denied") {
    note(`${result.name} needs approval, and there is no terminal to ask on. --yes approves every call.`);
  }
  return result;
};

/** The library's own remedy is an option of `call()`, which nobody can pass from here. */
const explainMissingData: Middleware = async (_call, next) => {
  const result = await next();
  const { missingData } = ((!result.ok && result.error.cause) || {}) as { missingData?: unknown };
  if (typeof missingData === "string")
    note(
      `${result.name} needs \`${missingData}\` from its caller. Pass it with --data '{"${missingData}": …}'.`,
    );
  return result;
};

function readTimeout(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new UsageError(`--timeout takes a whole number of milliseconds above 0, not '${text}'.`);
}

function readData(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`--data takes JSON: ${(error as Error).message}`);
  }
}

/** The policy that the flags ask for. `stdinIsFree` says whether a question may read standard input. */
export function policyOf(
  flags: FlagValues<typeof policyFlags>,
  stdinIsFree: boolean,
): Policy & { data: unknown } {
  const canAsk = stdinIsFree && process.stdin.isTTY && process.stderr.isTTY;
  return {
    approve: flags.yes ? () => true : canAsk ? askOneAtATime() : undefined,
    middleware: flags.yes || canAsk ? [explainMissingData] : [explainMissingData, explainDenial],
    timeoutMs: flags.timeout === undefined ? undefined : readTimeout(flags.timeout),
    data: flags.data === undefined ? undefined : readData(flags.data),
    // Without a flag these stay unset, so that the module's own policy holds.
    repair: flags["no-repair"] ? false : undefined,
    exposeErrors: flags["expose-errors"],
  };
}
