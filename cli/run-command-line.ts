import { createRequire } from "node:module";
import { inspect, parseArgs } from "node:util";
import { CommandError, UsageError } from "./command.js";
import { commands } from "./commands.js";

function overview(): string {
  return [
    "Usage: toolcrib <command> [options]",
    "",
    "Commands:",
    ...Object.entries(commands).map(([name, { summary }]) => `  ${name.padEnd(15)}${summary}`),
    "",
    "Options:",
    "  -h, --help     Show this text, or after a command, its own",
    "  -v, --version  Show the version",
  ].join("\n");
}

function version(): string {
  return (createRequire(import.meta.url)("toolcrib/package.json") as { version: string }).version;
}

function print(text: string): number {
  process.stdout.write(`${text.trimEnd()}\n`);
  return 0;
}

async function dispatch([name, ...args]: string[]): Promise<number> {
  if (name === undefined) throw new UsageError("A command is needed.");
  if (name === "--help" || name === "-h") return print(overview());
  if (name === "--version" || name === "-v") return print(version());
  const entry = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!entry) throw new UsageError(`Unknown command '${name}'.`);
  const { command } = await entry.load();
  let parsed;
  try {
    const options = { ...command.options, help: { type: "boolean", short: "h" } } as const;
    parsed = parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
  return parsed.values.help ? print(command.usage) : command.run(parsed.values, parsed.positionals);
}

/** Runs the command that `args` names, and gives the exit status: 0, 1 for a failure, 2 for wrong usage. */
export async function runCommandLine(args: string[]): Promise<number> {
  try {
    return await dispatch(args);
  } catch (error) {
    process.stderr.write(`error: ${error instanceof CommandError ? error.message : inspect(error)}\n`);
    if (!(error instanceof UsageError)) return 1;
    process.stderr.write("Run `toolcrib --help` for usage.\n");
    return 2;
  }
}
