import { isObject, type JsonSchema } from "../json/json.js";
import { readInput } from "../arguments/parse/read-input.js";
import type { ParseSettings } from "../arguments/parsed-arguments.js";
import { mayPause } from "../call/approval.js";
import { parseSettingsOf, settingsOf } from "../call/call-settings.js";
import type { CallStart, ResolvedTool } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import { failureFromError } from "../call/failures.js";
import { debugLog } from "../call/debug-log.js";
import { pinnedDefaults } from "../call/final-arguments.js";
import type { CallOptions, Policy } from "../call/policy.js";
import { toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { messageOf, ToolError } from "../call/tool-error.js";
import { ToolResult } from "../call/tool-result.js";
import { uniqueId } from "../call/unique-id.js";
import { portableParameters, type PortableParameters } from "../dialects/portable-schema.js";
import { mapNames, type NameRule } from "../dialects/tool-names.js";
import { dataOf } from "./run-data.js";
import { carriesText, unwrapText } from "./unparsed-text.js";

/** What OpenAI, Anthropic, Gemini and Bedrock all take. */
const NAMES: NameRule = { character: /[\w-]/, first: /[A-Za-z_]/, maxLength: 64 };

const MARK = /* @__PURE__ */ Symbol.for("toolcrib.bridged");

/** Stands for arguments that the model may not have finished, and whose text is not known. */
export const INCOMPLETE = /* @__PURE__ */ Symbol("incomplete");

/** The rules that a framework's calls run under. */
export interface FrameworkOptions extends Policy {
  /** Tools and middleware get it as `context.data`, joined with the run's context. The model never sees it. */
  readonly data?: unknown;
}

/** What an adapter knows about a call beyond its options. */
export type CallExtras = Pick<CallStart, "id" | "precheck" | "answer" | "defaults">;

/** One tool in the form that every framework needs, whichever provider is behind it. */
export interface BridgedTool {
  readonly name: string;
  readonly description: string;
  /** A copy, which the framework may write into. */
  readonly parameters: JsonSchema;
  /** False if no approver can answer "later" to a call. */
  readonly mayPause: boolean;
  /** True if the tool is known only at run time, as those of an MCP server are. */
  readonly isDynamic: boolean;
  /** `run.data` is the framework's own context, which is joined with the `data` option. */
  call(args: unknown, run: CallOptions, more?: CallExtras): Promise<ToolResult>;
  /** The arguments after repair and with every default, in the form of the input. Nothing if they are not valid. */
  finalArguments(input: unknown): Promise<object | undefined>;
}

/** Lets our hooks tell our tools from the others in a run. An `enumerable` mark survives a spread. */
export function markBridged<T extends object>(target: T, { enumerable = false } = {}): T {
  return Object.defineProperty(target, MARK, { value: true, enumerable });
}

/** Whether `markBridged` has marked `value`. */
export function isBridged(value: object | undefined): boolean {
  return value !== undefined && MARK in value;
}

function schemaFor({ name, parameters }: ToolDefinition): PortableParameters {
  try {
    return portableParameters(parameters);
  } catch (cause) {
    throw new ToolError("invalid-definition", `Tool '${name}' cannot be used. ${messageOf(cause)}`, {
      cause,
    });
  }
}

async function finalArgumentsOf(
  resolved: ResolvedTool | undefined,
  input: unknown,
  policy: Policy,
): Promise<object | undefined> {
  if (!resolved || input === INCOMPLETE) return undefined;
  const { tool, levels } = resolved;
  const settings = parseSettingsOf(settingsOf({ options: policy }, levels));
  if ("forward" in tool)
    return tool.mapInnerInput?.(input, settings, levels, (inner, args) =>
      finalArgumentsOf(inner, args, policy),
    );
  const { own, added } = splitInput(resolved, input, settings);
  const parser = await tool.parser();
  const args = await parser.parse(own, settings);
  if (!args.ok) return undefined;
  return { ...((await pinnedDefaults(parser, args, settings.limits)).json as object), ...added };
}

/** Takes off the parameters that a wrapper has added, such as `fields`, as its `around` will. */
function splitInput(
  { definition, tool }: ResolvedTool,
  input: unknown,
  settings: ParseSettings,
): { own: unknown; added?: object } {
  const keysOf = ({ parameters }: ToolDefinition): string[] => Object.keys(parameters.properties ?? {});
  const ownKeys = keysOf(tool.definition);
  const addedKeys = keysOf(definition).filter((key) => !ownKeys.includes(key));
  const read = addedKeys.length > 0 && readInput(input, settings, true);
  if (!read || !("value" in read) || !isObject(read.value) || read.hasLongInteger || read.mayBeRounded)
    return { own: input };
  const entries = Object.entries(read.value);
  return {
    own: Object.fromEntries(entries.filter(([key]) => !addedKeys.includes(key))),
    added: Object.fromEntries(entries.filter(([key]) => addedKeys.includes(key))),
  };
}

/** The tools that `source` has now, with names and schemas that any provider takes. Errors name `caller`. */
export function bridge(source: ToolSource, options: FrameworkOptions, caller: string): BridgedTool[] {
  const policy = checkPolicy(options, caller, ["data"]) ?? {};
  const box = toOwnBox(source);
  const definitions = box.definitions();
  const names = mapNames(
    definitions.map(({ name }) => name),
    NAMES,
  );
  return definitions.map((definition) => {
    const { name, description } = definition;
    const resolved = box.resolveTool(name);
    const wireName = names.toWire(name);
    const { schema, withOwnNames } = schemaFor(definition);
    const inputOf = (given: unknown): unknown => {
      const args = carriesText(given) ? (unwrapText(given) ?? INCOMPLETE) : given;
      return args === INCOMPLETE ? args : withOwnNames(args);
    };
    return {
      name: wireName,
      // Bedrock refuses an empty one.
      description: description || name,
      parameters: schema,
      isDynamic: resolved === undefined || "isPassedOn" in resolved.tool,
      mayPause: resolved === undefined || mayPause(resolved, policy),
      async call(given, run, more) {
        const args = inputOf(given);
        if (args === INCOMPLETE) {
          const text = `The arguments for ${wireName} were cut off or malformed. Send the whole call again.`;
          return debugLog(ToolResult.failure(name, new ToolError("invalid-arguments", text)));
        }
        let data;
        try {
          data = dataOf(options.data, run.data);
        } catch (cause) {
          return failureFromError(name, cause, settingsOf({ options: policy }, resolved?.levels ?? []));
        }
        return box.start({
          ...more,
          // A framework's id is the provider's, and some providers repeat theirs.
          id: more?.id ?? uniqueId(),
          name,
          input: args,
          options: { ...policy, ...run, data },
          calledAs: wireName,
        });
      },
      finalArguments: (input) => finalArgumentsOf(box.resolveTool(name), inputOf(input), policy),
    };
  });
}
