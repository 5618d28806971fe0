import type * as Sdk from "@modelcontextprotocol/client";
import type * as StdioSdk from "@modelcontextprotocol/client/stdio";
import { statSync } from "node:fs";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { showControls } from "../../display/control-codes.js";
import type { Link } from "./link.js";
import type { ConnectStdioOptions } from "./options.js";
import { ProcessTransport } from "./process-transport.js";
import { redactor } from "./redactor.js";

const MAX_MESSAGE_BYTES = 256 * 1024 * 1024;
const STDERR_TAIL_CHARS = 4000;
const SECRET_NAME = /(key|token|secret|password|passwd)s?$/i;
const MIN_SECRET_CHARS = 8;

/** The values to hide in errors. Other variables hold paths and the like, which an error must be able to show. */
function secretsIn(env: Readonly<Record<string, string>>): string[] {
  return Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && value.length >= MIN_SECRET_CHARS ? [value] : [],
  );
}

/** A link to a server that is started when the client connects. */
export function stdioLink(sdk: typeof Sdk, stdio: typeof StdioSdk, options: ConnectStdioOptions): Link {
  const { command, args = [], cwd, onStderr = (text) => void process.stderr.write(text) } = options;
  if (!Array.isArray(args))
    throw new TypeError('connectMcp: `args` must be an array, such as ["server.js"].');
  // Node would blame the command.
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Error(`Could not start the MCP server '${command}': its cwd, ${cwd}, is not a folder.`);
  }
  const env = stdio.getDefaultEnvironment();
  for (const [name, value] of Object.entries(options.env ?? {})) if (value !== undefined) env[name] = value;
  const program = { command, args, env, cwd };
  // Windows has no process groups, and needs the SDK's way of starting a `.cmd` file such as npx.
  const transport =
    process.platform === "win32"
      ? new stdio.StdioClientTransport({ ...program, stderr: "pipe", maxBufferSize: MAX_MESSAGE_BYTES })
      : new ProcessTransport(program, new sdk.ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES }));

  const redact = redactor(secretsIn(env));
  let tail = "";
  // The SDK declares a bare Stream, and gives a PassThrough.
  (transport.stderr as Readable).setEncoding("utf8").on("data", (text: string) => {
    tail = redact(tail + text).slice(-STDERR_TAIL_CHARS);
    onStderr(text);
  });
  return {
    transport,
    label: `'${command}'`,
    exitReason: () => (transport instanceof ProcessTransport ? transport.exitReason : undefined),
    stderr: () => showControls(stripVTControlCharacters(tail).trim()),
    redact,
    close: () => transport.close(),
  };
}
