import { homedir } from "node:os";
import { basename, resolve, sep } from "node:path";
import { isObject, mapValues } from "../../../json/json.js";
import type { ConnectOptions } from "../options.js";
import { toolFilter } from "./tool-filter.js";

/** Where the relative paths and the variables of a configuration come from. */
export interface ConfigContext {
  /** The project folder: `${workspaceFolder}`, and the base of a relative `cwd`. */
  readonly folder: string;
  readonly variables: Readonly<Record<string, string | undefined>>;
}

/** One entry of a configuration. */
export interface ServerEntry {
  readonly options: ConnectOptions;
  /** Whether the entry's lists of included and excluded tools allow this one. */
  allows(tool: string): boolean;
}

/** Replaces `${NAME}`, `${env:NAME}`, `${NAME:-default}` and the folder variables of editors. */
function expand(text: string, { folder, variables }: ConfigContext): string {
  const builtIn = new Map([
    ["workspaceFolder", resolve(folder)],
    ["workspaceFolderBasename", basename(resolve(folder))],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  return text.replace(
    /\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}/g,
    (_match, name: string, fallback?: string) => {
      const value = builtIn.get(name) ?? (Object.hasOwn(variables, name) ? variables[name] : undefined);
      const found = fallback === undefined ? value : value || fallback;
      if (found !== undefined) return found;
      throw new Error(`The variable ${name} is not set. Set it, or pass it in the variables option.`);
    },
  );
}

/**
 * Some clients also read `$NAME` and `%NAME%`. That is followed where it is a whole value, or a whole token after
 * `Bearer`. Unless it is set or in capitals, it is more likely a password, which an error must not quote.
 */
function withBraces(value: unknown, { variables }: ConfigContext): unknown {
  const match = typeof value === "string" && /^(Bearer )?(?:\$([A-Za-z_]\w*)|%([A-Za-z_]\w*)%)$/.exec(value);
  if (!match) return value;
  const [, scheme = "", dollar, name = dollar ?? ""] = match;
  return Object.hasOwn(variables, name) || name === name.toUpperCase() ? `${scheme}\${${name}}` : value;
}

/** An entry's URL, under any of the keys that clients use. */
export function urlOf(entry: Record<string, unknown>): unknown {
  return entry.url ?? entry.serverUrl ?? entry.httpUrl;
}

/** Converts an entry to the options of `connectMcp`. Throws if it is malformed, without quoting any value. */
export function readEntry(entry: unknown, context: ConfigContext): ServerEntry {
  if (!isObject(entry)) throw new TypeError('The entry must be an object with "command" or "url".');
  const text = (value: unknown, key: string): string => {
    // Ports and flags are often written without quotes.
    if (typeof value === "number" || typeof value === "boolean") return String(value);
    if (typeof value === "string") return expand(value, context);
    throw new TypeError(`"${key}" has a value that is not a string.`);
  };
  const list = (key: string): string[] | undefined => {
    const value = entry[key] ?? undefined;
    if (value === undefined || Array.isArray(value)) return value?.map((item) => text(item, key));
    throw new TypeError(`"${key}" must be an array of strings.`);
  };
  const map = (key: string): Record<string, string> => {
    const value = entry[key] ?? {};
    if (isObject(value)) return mapValues(value, (item) => text(withBraces(item ?? "", context), key));
    throw new TypeError(`"${key}" must be an object whose values are strings.`);
  };
  const path = (value: string): string => value.replace(/^~(?=$|[/\\])/, () => homedir());

  const allows = toolFilter(entry, list);
  const type = String(entry.type ?? entry.transport ?? entry.transportType ?? "http");
  if (!/^(?:stdio|local|sse|remote|(?:streamable[-_]?)?http)$/i.test(type))
    throw new TypeError('"type" must be "stdio", "http" or "sse".');

  const url = urlOf(entry);
  if (!url === !entry.command) throw new TypeError('The entry must have either "command" or "url".');
  if (url) {
    const address = text(url, "url");
    const isSse = /^sse$/i.test(type) || (!(entry.type ?? entry.httpUrl) && /\/sse\/?(?:\?|$)/.test(address));
    return { allows, options: { url: address, headers: map("headers"), transport: isSse ? "sse" : "http" } };
  }
  if (entry.envFile) throw new TypeError('"envFile" is not supported. Write "NAME": "${NAME}" under "env".');
  const command = path(text(entry.command, "command"));
  const cwd = resolve(context.folder, entry.cwd ? path(text(entry.cwd, "cwd")) : ".");
  return { allows, options: { command, args: list("args")?.map(path), env: map("env"), cwd } };
}

/** Whether an entry is switched off. */
export function isDisabled(entry: unknown): boolean {
  return isObject(entry) && (String(entry.disabled) === "true" || String(entry.enabled) === "false");
}
