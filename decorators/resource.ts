/* eslint-disable @typescript-eslint/no-explicit-any -- a method's types are not known where inference cannot reach */
import { ToolError } from "../src/call/tool-error.js";
import type { ToolOptions } from "../src/call/tool-settings.js";
import { checkUri } from "../src/mcp/check-uri.js";
import { checkToolOptions } from "../src/toolbox/tool-options.js";
import { completionOf, type CompletionOptions } from "./completion.js";
import { markMethod, type PreparedTool } from "./marks.js";
import type { ToolDecorator } from "./tool.js";

/** The settings of a resource: those of a tool, and two more. */
export interface ResourceOptions<Params extends unknown[] = unknown[], Out = unknown>
  extends ToolOptions<Params, Out>, CompletionOptions {
  /** The default follows what the method returns: `text/plain`, `application/json`, or the type of the bytes. */
  readonly mimeType?: string | undefined;
}

/**
 * Makes a method of a `@toolbox` class an MCP resource. The variables of `uri` are its parameters.
 *
 * @example
 * ```ts
 * @resource("shop://orders/{id}") order(user: Injected<User>, id: Int): Order { … }
 * ```
 */
export function resource<Params extends unknown[] = any[], Out = any>(
  uri: string,
  options: NoInfer<ResourceOptions<Params, Awaited<Out>>> = {},
): ToolDecorator<Params, Out> {
  if (typeof uri !== "string")
    throw new TypeError('@resource needs a URI, as in @resource("shop://orders/{id}").');
  checkToolOptions(options as ToolOptions, "@resource", ["mimeType", "complete"]);
  if (typeof (options.mimeType ?? "") !== "string")
    throw new TypeError("@resource: `mimeType` must be a string.");
  const adapt = (tool: PreparedTool): PreparedTool[] => asResource(tool, uri);
  return (...given) => markMethod({ kind: "resource", options: options as ToolOptions, adapt }, ...given);
}

function asResource(tool: PreparedTool, uri: string): PreparedTool[] {
  const { name, parameters, annotations } = tool.definition;
  const problem = checkUri(uri, parameters);
  if (problem)
    throw new ToolError(
      "invalid-definition",
      `The URI of resource \`${name}\` ${problem.cause}. ${problem.remedy}`,
    );
  const { mimeType } = tool.options as ResourceOptions;
  const about = { kind: "resource", uri, annotations: { readOnly: true, ...annotations } } as const;
  const definition = { ...tool.definition, ...about, ...(mimeType && { mimeType }) };
  const made: PreparedTool = { ...tool, side: "resource", definition };
  return [made, ...completionOf(made)];
}
