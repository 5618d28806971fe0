import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import type { ParseError } from "jsonc-parser";
import { readFile } from "node:fs/promises";
import { isObject } from "../../../json/json.js";
import { urlOf } from "./server-entry.js";

/** Reads a JSON file that may have comments, trailing commas and a byte order mark. An error never quotes the file. */
export async function readConfig(path: string): Promise<unknown> {
  const text = legacyHookDecode(await readFile(path), "utf-8");
  if (text.includes("\uFFFD") || text.includes("\0"))
    throw new Error(`${path} is not UTF-8. Save it as UTF-8.`);
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (!error) return config;
  const lines = text.slice(0, error.offset).split("\n");
  const problem = printParseErrorCode(error.error);
  const hint = /Escape|Unicode/.test(problem) ? " Write each backslash in a path as \\\\." : "";
  const position = `${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
  throw new Error(`${path}:${position} is not valid JSON (${problem}).${hint}`);
}

/** The entries of a configuration by server name. VS Code keeps them under `servers`, or `mcp.servers`. */
export function serversIn(config: unknown, source: string): Record<string, unknown> {
  const root = isObject(config) ? config : {};
  // A file that several clients share may have more than one of these. For the same name, `mcpServers` wins.
  const sections = [isObject(root.mcp) && root.mcp.servers, root.servers, root.mcpServers].filter(isObject);
  if (sections.length > 0) return Object.fromEntries(sections.flatMap((section) => Object.entries(section)));
  // A plugin's .mcp.json has the entries at its root.
  const entries = Object.values(root);
  const isEntry = (entry: unknown): unknown => isObject(entry) && (entry.command ?? urlOf(entry));
  if (entries.length > 0 && entries.every(isEntry)) return root;
  throw new TypeError(`${source} must have an "mcpServers" object, with one entry for each server.`);
}
