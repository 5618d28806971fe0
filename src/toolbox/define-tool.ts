import { cached } from "../json/cached.js";
import { isObject, type JsonSchema } from "../json/json.js";
import { lazyParser } from "../arguments/lazy-parser.js";
import { isStandardSchema } from "../arguments/validate/standard-schema.js";
import { unavailable } from "../call/failures.js";
import { FixedBox } from "./fixed-box.js";
import { argumentsSourceOf, inputSourceOf } from "./input-source.js";
import { ownerName } from "./own-box.js";
import type { CallOptions } from "../call/policy.js";
import type { ExecutableTool } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { messageOf, ToolError } from "../call/tool-error.js";
import { checkToolOptions, definitionOf } from "./tool-options.js";
import type { ToolResult } from "../call/tool-result.js";
import type { ToolOptions } from "../call/tool-settings.js";
import type { DefinedTools } from "../tool-types/defined-tools.js";
import type { ValueOf } from "../tool-types/value-of.js";
import type { Tool } from "./tool.js";

/** One tool behind the dispatcher. */
export interface ToolHandle<Out = unknown> {
  readonly name: string;
  readonly definition: ToolDefinition;
  /** Runs the tool on the model's JSON text, or on a value already parsed. It never rejects. */
  call(args?: unknown, options?: CallOptions): Promise<ToolResult<Out>>;
}

/** What `defineTool` gives. The model sends `Sent`, where a schema turns that into `In`. */
export interface DefinedTool<In, Out, Name extends string = string, Sent = unknown>
  extends Tool<In, Out>, ToolHandle<ValueOf<Out>> {
  /** Never set: it carries the types of the tool to the compiler. */
  readonly "~tools"?: { readonly tools: DefinedTools<Name, Sent, In, Out> };
}

const MEMBERS = [
  "name",
  "description",
  "parameters",
  "output",
  "execute",
  "annotations",
  "meta",
  "icons",
  "exampleRequests",
  "timeoutMs",
  "needsApproval",
  "toText",
  "keepJson",
  "display",
] as const;
const boxes = /* @__PURE__ */ new WeakMap<object, FixedBox>();

/**
 * Checks a hand-written tool and infers its types. Its schema is compiled on the first call.
 *
 * @example
 * const forecast = defineTool({
 *   name: "forecast",
 *   description: "Get the forecast for a city.",
 *   parameters: z.object({ city: z.string() }),
 *   execute: ({ city }) => weather.forecast(city),
 * });
 */
export function defineTool<
  In = Record<string, unknown>,
  Out = unknown,
  Name extends string = string,
  Sent = unknown,
>(
  tool: Tool<In, Out> & {
    readonly name: Name;
    readonly parameters:
      JsonSchema | { readonly "~standard": { readonly types?: { readonly input: Sent } | undefined } };
  },
): DefinedTool<In, Out, Name, Sent> {
  // A class keeps its methods on the prototype, where a spread would lose them, `needsApproval` among them.
  const members = MEMBERS.flatMap((key) => {
    const value: unknown = (tool as Tool | undefined)?.[key];
    return value === undefined
      ? []
      : [[key, typeof value === "function" && key !== "parameters" ? value.bind(tool) : value]];
  });
  // An instance's own fields are no options, and its methods are bound to it.
  const isInstance = isObject(tool as unknown) && ownerName(tool, "") !== "";
  if (isInstance) checkToolOptions(tool as ToolOptions, `Tool \`${tool.name}\``);
  const defined = {
    ...(!isInstance && tool),
    ...(Object.fromEntries(members) as object),
    // A copy such as `{ ...tool, needsApproval: true }` must run with its own settings.
    call(this: unknown, args?: unknown, options?: CallOptions): Promise<ToolResult> {
      const own = (isObject(this) && "execute" in this ? this : defined) as Tool;
      try {
        return boxOfTool(own).call(own.name, args, options);
      } catch (cause) {
        return Promise.resolve(unavailable(own.name, cause, options ?? {}));
      }
    },
  };
  const [definition] = boxOfTool(defined as Tool).definitions();
  return Object.assign(defined, { definition }) as DefinedTool<In, Out, Name, Sent>;
}

/** The box that holds just this tool. Throws if the tool lacks a part. */
export function boxOfTool(tool: Tool): FixedBox {
  if (!isObject(tool as unknown) || typeof tool.name !== "string" || tool.name === "") {
    throw new ToolError("invalid-definition", "A tool needs a `name`: give it a string that is not empty.");
  }
  return cached(
    boxes,
    tool,
    () => new FixedBox(ownerName(tool, `the tool \`${tool.name}\``), [toExecutable(tool)]),
  );
}

function toExecutable(tool: Tool): ExecutableTool {
  const { name, description, output } = tool;
  const refuse = (problem: string, cause?: unknown): never => {
    throw new ToolError("invalid-definition", `Tool \`${name}\`: ${problem}.`, { cause });
  };
  if (typeof description !== "string")
    refuse("`description` must be a string that tells the model what it does");
  if (typeof tool.execute !== "function") refuse("`execute` must be a function");
  if (output !== undefined && (!isObject(output) || isStandardSchema(output)))
    refuse("`output` must be a JSON Schema object");
  checkToolOptions(tool as ToolOptions, `Tool \`${name}\``);
  try {
    const source = argumentsSourceOf(inputSourceOf(tool.parameters));
    const options = tool as ToolOptions;
    return {
      definition: definitionOf({ name, description, parameters: source.parameters, output }, options),
      parser: lazyParser(source),
      options,
      bind: (value, context) => [value, context],
      invoke: (params) => tool.execute(...(params as Parameters<Tool["execute"]>)),
    };
  } catch (cause) {
    if (cause instanceof ToolError) throw cause;
    return refuse(`\`parameters\` cannot be used: ${messageOf(cause)}`, cause);
  }
}
