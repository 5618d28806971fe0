import { readFileSync } from "node:fs";
import { decodeSource } from "../../schema-gen/project/source-text.js";
import type { ToolDefinition } from "../../src/call/tool-definition.js";
import { isObject } from "../../src/json/json.js";
import { CommandError } from "../command.js";

/** The definitions in a file that `toolcrib list --json` wrote. Windows PowerShell's `>` saves it as UTF-16. */
export function readSavedList(path: string): ToolDefinition[] {
  const refuse = (problem: string): never => {
    throw new CommandError(
      `${path} ${problem}\n  Save a list with: toolcrib list <module> --json > tools.json`,
    );
  };
  let saved: unknown;
  try {
    saved = JSON.parse(decodeSource(readFileSync(path)).text);
  } catch (error) {
    refuse(`${error instanceof SyntaxError ? "is not JSON" : "cannot be read"}: ${(error as Error).message}`);
  }
  const { tools, resources = [], prompts = [] } = isObject(saved) ? saved : {};
  const lists = [tools, resources, prompts];
  const isDefinition = (each: unknown): each is ToolDefinition =>
    isObject(each) && typeof each.name === "string" && isObject(each.parameters);
  const definitions = lists.flat();
  return lists.every(Array.isArray) && definitions.every(isDefinition)
    ? definitions
    : refuse("is not a list of tools.");
}
