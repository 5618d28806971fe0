import { createRequire } from "node:module";
import { inspect, parseArgs } from "node:util";
import { nearest } from "../src/json/spelling.js";
import { isMissingPeer } from "../src/mcp/missing-peer.js";
import { CommandError, UsageError, type Command } from "./command.js";
import { commands } from "./commands.js";
import { note } from "./terminal.js";

const COMMON = { help: { type: "boolean", short: "h" }, version: { type: "boolean", short: "v" } } as const;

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

function unknown(kind: string, name: string, known: string[]): UsageError {
  const [guess] = nearest(name, known);
  return new UsageError(`Unknown ${kind} '${name}'.${guess ? ` Did you mean '${guess}'?` : ""}`);
}

function runCommand(command: Command, args: string[]): number | Promise<number> {
  const config = { args, options: { ...COMMON, ...command.options }, allowPositionals: true };
  for (const token of parseArgs({ ...config, strict: false, tokens: true }).tokens) {
    if (token.kind !== "option" || Object.hasOwn(config.options, token.name)) continue;
    const flags = Object.keys(config.options).map((name) => `--${name}`);
    throw unknown("option", token.rawName, flags);
  }
  let parsed;
  try {
    parsed = parseArgs(config);
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
  if (parsed.values.help) return print(command.usage);
  return parsed.values.version ? print(version()) : command.run(parsed.values, parsed.positionals);
}

async function dispatch(name: string, args: string[]): Promise<number> {
  if (name === "help") return dispatch(args[0] ?? "--help", ["--help"]);
  if (name === "--help" || name === "-h") return print(overview());
  if (name === "--version" || name === "-v") return print(version());
  if (name.startsWith("-")) throw unknown("option", name, ["--help", "--version"]);
  const entry = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!entry) throw unknown("command", name, Object.keys(commands));
  return runCommand((await entry.load()).command, args);
}

/** Runs the command that `args` names, and returns the exit status: 0, 1 for a failure, 2 for wrong usage. */
export async function runCommandLine(args: string[]): Promise<number> {
  const [name] = args;
  if (name === undefined) {
    note(overview());
    return 2;
  }
  try {
    return await dispatch(name, args.slice(1));
  } catch (error) {
    note(`error: ${error instanceof CommandError || isMissingPeer(error) ? error.message : inspect(error)}`);
    if (!(error instanceof UsageError)) return 1;
    note(`Run \`toolcrib ${Object.hasOwn(commands, name) ? `${name} ` : ""}--help\` for usage.`);
    return 2;
  }
}
