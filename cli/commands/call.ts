import { isObject } from "../../src/json/json.js";
import { pathText } from "../../src/arguments/feedback/feedback.js";
import type { Middleware, Progress } from "../../src/call/policy.js";
import type { ToolDefinition } from "../../src/call/tool-definition.js";
import type { ToolResult } from "../../src/call/tool-result.js";
import { POLICY_HELP, policyFlags, policyOf } from "../call-policy.js";
import { takePositionals, type Command } from "../command.js";
import { loadFlags, loadTools, MODULE_HELP } from "../load/load-tools.js";
import { readStdin } from "../read-stdin.js";
import { stopSignal } from "../stop-signal.js";
import { note, takeOutput, type Output } from "../terminal.js";

const options = { ...loadFlags, ...policyFlags, json: { type: "boolean" } } as const;

function takesNoArguments({ parameters }: ToolDefinition): boolean {
  const { properties = {}, additionalProperties, anyOf, oneOf, allOf, $ref, patternProperties } = parameters;
  const more = additionalProperties || anyOf || oneOf || allOf || $ref || patternProperties;
  return !more && isObject(properties) && Object.keys(properties).length === 0;
}

async function readArguments(given: string | undefined, tool: ToolDefinition | undefined): Promise<string> {
  if (given !== undefined && given !== "-") return given;
  // A parent process often leaves standard input open, so only read it when the tool takes arguments.
  if (given === undefined && (process.stdin.isTTY || !tool || takesNoArguments(tool))) return "{}";
  return (await readStdin()).trim() || "{}";
}

function noteProgress({ progress, total, message }: Progress): void {
  note(`progress: ${progress}${total === undefined ? "" : `/${total}`}${message ? ` ${message}` : ""}`);
}

function toJson(result: ToolResult, json: unknown): object {
  const { ok, name, text } = result;
  if (result.ok) return { ok, name, text, json, content: result.content, repairs: result.repairs };
  const { kind, message, issues } = result.error;
  return { ok, name, text, error: { kind, message, issues } };
}

function print(result: ToolResult, output: Output): void {
  if (!result.ok) return note(result.text);
  for (const { path, message } of result.repairs) {
    note(`repaired${path.length > 0 ? ` ${pathText(path)}` : ""}: ${message}`);
  }
  output.text(result.text);
  for (const { type, mimeType, data } of result.content ?? []) {
    note(`${type}: ${mimeType}, ${Buffer.byteLength(data, "base64")} bytes (--json prints it)`);
  }
}

/** `toolcrib call`. */
export const command: Command<typeof options> = {
  usage: `Usage: toolcrib call <module> <tool> [json] [options]

Runs one tool as a model would, and prints what the model would read: the result on standard
output, or the feedback on standard error with status 1. Repairs go to standard error.
Without [json], or with -, the arguments are read from standard input, as UTF-8.

${MODULE_HELP}

Options:
  --json               Print the result or the feedback, and the repairs, as JSON
${POLICY_HELP}
  --no-generate        Fail on stale schemas, and write nothing`,
  options,
  async run(flags, positionals) {
    const { module, tool } = takePositionals(positionals, ["module", "tool"], 1);
    const policy = policyOf(flags, true);
    const output = takeOutput();
    const box = await loadTools(module, flags);
    const definition = box.definitions().find(({ name }) => name === tool);
    const args = await readArguments(positionals[2], definition);
    const stop = stopSignal();
    // `--json` is for the developer, who gets the JSON as it was before `maxResultChars` applied.
    let wholeJson: unknown;
    const keepJson: Middleware = async (_call, next) => {
      const result = await next();
      wholeJson = result.ok ? result.json : undefined;
      return result;
    };
    const middleware = [keepJson, ...(policy.middleware ?? [])];
    const result = await box.call(tool, args, {
      ...policy,
      middleware,
      signal: stop.signal,
      onProgress: noteProgress,
    });
    if (flags.json) output.json(toJson(result, wholeJson));
    else print(result, output);
    if (stop.signal.aborted) return stop.status;
    return result.ok ? 0 : 1;
  },
};
