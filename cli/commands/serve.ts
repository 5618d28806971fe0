import { parse } from "node:path";
import { codeMode } from "../../src/code/index.js";
import { isObject } from "../../src/json/json.js";
import { counted } from "../../src/json/shorten.js";
import { serveHttp, serveStdio } from "../../src/mcp/index.js";
import { hostName } from "../../src/mcp/serve/request-origin.js";
import { searchable } from "../../src/search/index.js";
import type { ToolBox } from "../../src/toolbox/tool-box.js";
import { wrapped } from "../../src/toolbox/wrapped.js";
import { POLICY_HELP, policyFlags, policyOf } from "../call-policy.js";
import { CommandError, takePositionals, UsageError, type Command } from "../command.js";
import { LOAD_HELP, loadFlags, loadTools, MODULE_HELP } from "../load/load-tools.js";
import { stopSignal } from "../stop-signal.js";
import { note, takeOutput } from "../terminal.js";
import { isWorker, work } from "../watch/work.js";

const options = {
  ...loadFlags,
  ...policyFlags,
  http: { type: "string" },
  host: { type: "string" },
  "allow-host": { type: "string", multiple: true },
  name: { type: "string" },
  watch: { type: "boolean" },
  json: { type: "boolean" },
  search: { type: "boolean" },
  code: { type: "boolean" },
} as const;

function readPort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new UsageError(`--http takes a port from 0 to 65535, not '${text}'.`);
}

function checkHost(host: string): void {
  try {
    hostName(host);
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

/** Imports are slower once the module hooks are registered. If a package is missing, the server says so later. */
async function preloadSdk(stdio: boolean): Promise<void> {
  await Promise.allSettled([
    import("@modelcontextprotocol/server"),
    stdio ? import("@modelcontextprotocol/server/stdio") : import("@modelcontextprotocol/node"),
  ]);
}

function explainListenError(error: unknown): never {
  if (!isObject(error) || !("syscall" in error)) throw error;
  throw new CommandError(
    `${String(error.message)}\n  Choose another port or host. --http 0 takes any free port.`,
  );
}

/** `toolcrib serve`. */
export const command: Command<typeof options> = {
  usage: `Usage: toolcrib serve <module> [options]

Serves the tools over MCP: on standard input and output, or with --http, over Streamable HTTP.

${MODULE_HELP}

Options:
  --http <port>        Listen on this port; 0 takes any free one
  --host <address>     Listen on this address instead of 127.0.0.1. Callers are not authenticated
  --allow-host <name>  Accept this name in the Host header; may be repeated
  --name <name>        The server's name; the default is the module's
  --search             Offer search_tools and call_tool in place of the tools
  --code               Offer run_code, which runs a model's TypeScript against the tools in a sandbox
  --watch              Reload after an edit, and keep the client connected
  --json               With --http, print the URL and the tools' names as JSON
${POLICY_HELP}
${LOAD_HELP}`,
  options,
  async run(flags, positionals) {
    const { module } = takePositionals(positionals, ["module"]);
    const port = flags.http === undefined ? undefined : readPort(flags.http);
    const { host, "allow-host": allowedHosts } = flags;
    if (port === undefined && (host ?? allowedHosts))
      throw new UsageError("--host and --allow-host need --http.");
    [host ?? [], allowedHosts ?? []].flat().forEach(checkHost);
    const { data, ...policy } = policyOf(flags, port !== undefined);
    const settings = { ...policy, name: flags.name ?? parse(module).name };
    const output = takeOutput();
    const offered = (loaded: ToolBox): ToolBox => {
      const searched = flags.search ? searchable(loaded) : loaded;
      const box = flags.code ? codeMode(searched) : searched;
      return data === undefined ? box : wrapped(box, { around: (_call, next) => next({ data }) });
    };
    if (flags.watch && isWorker()) return work(async () => offered(await loadTools(module, flags)), policy);
    await preloadSdk(port === undefined);
    const source = flags.watch
      ? await (await import("../watch/watched-box.js")).watchedBox(module, port !== undefined)
      : await loadTools(module, flags);
    const box = flags.watch ? source : offered(source);
    const tools = box.definitions().map(({ name }) => name);
    const through = (flags.search || flags.code) && !flags.watch ? ` through ${tools.join(", ")}` : "";
    const others = (["resource", "prompt"] as const).map((kind) => {
      const count = source.sideBox?.(kind)?.definitions().length;
      return count ? `, ${counted(count, kind)}` : "";
    });
    const serving = `Serving ${counted(source.definitions().length, "tool")}${through}${others.join("")}`;
    const stop = stopSignal();

    if (port === undefined) {
      const server = await serveStdio(box, { ...settings, exitOnClose: false });
      note(`${serving} over standard input and output`);
      await Promise.race([server.closed, stop.status]);
      await server.close();
    } else {
      const server = await serveHttp(box, { ...settings, port, host, allowedHosts }).catch(
        explainListenError,
      );
      if (flags.json) output.json({ url: server.url, tools });
      else note(`${serving} at ${server.url}`);
      await stop.status;
      await server.close();
    }
    return 0;
  },
};
