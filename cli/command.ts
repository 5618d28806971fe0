import type { parseArgs, ParseArgsConfig } from "node:util";

/** A command's flags, as `parseArgs` takes them. */
export type Flags = NonNullable<ParseArgsConfig["options"]>;

/** The values that were given for `Options`. */
export type FlagValues<Options extends Flags> = ReturnType<
  typeof parseArgs<{ options: Options; strict: true; allowPositionals: true }>
>["values"];

/** One command, such as `toolcrib list`. */
export interface Command<Options extends Flags = Flags> {
  /** What `--help` prints. Its first line is `Usage: toolcrib …`. */
  readonly usage: string;
  /** Its flags. `--help` is added to them. */
  readonly options: Options;
  /** Runs the command and returns the exit status. The process then exits, even if handles are open. */
  run(values: FlagValues<Options>, positionals: string[]): number | Promise<number>;
}

/** An error that the user can fix. Its message is printed without a stack, and the status is 1. */
export class CommandError extends Error {}

/** A wrong command line. Its message is printed with a pointer to `--help`, and the status is 2. */
export class UsageError extends CommandError {}

/** The positional arguments that a command requires, by name. Up to `optional` more may follow them. */
export function takePositionals<Name extends string>(
  given: readonly string[],
  names: readonly Name[],
  optional = 0,
): Record<Name, string> {
  if (given.length < names.length) throw new UsageError(`<${names[given.length]}> is missing.`);
  const extra = given[names.length + optional];
  if (extra !== undefined)
    throw new UsageError(`Unexpected argument '${extra}'. Quote a value that has spaces.`);
  return Object.fromEntries(names.map((name, i) => [name, given[i]])) as Record<Name, string>;
}
