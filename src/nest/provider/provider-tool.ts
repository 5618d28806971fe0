// A method without a route, in Nest's order: guards → (parse → middleware → approval) → interceptors → pipes → method.
import type { CanActivate } from "@nestjs/common";
import type { CallContext } from "../../call/call-context.js";
import type { ExecutableTool } from "../../call/call.js";
import { isObject } from "../../json/json.js";
import type { NestTool } from "../discover-tools.js";
import type { NestMethod } from "../nest-method.js";
import { passGuards } from "../guards.js";
import type { RequestScope } from "../request-scope.js";
import { executionContext } from "./execution-context.js";
import { runMethod } from "./run-method.js";

/** The tool that runs a provider's method for one request. */
export function providerTool(found: NestTool, scope: RequestScope): ExecutableTool {
  const { tool, definition, isIntercepted } = found;
  return {
    ...tool,
    definition,
    // An interceptor may wrap the value, and then the return type says only what to hide.
    shape: isIntercepted ? tool.shape?.loose : tool.shape,
    invoke: async (params, call, context, json) => {
      // A completion has the method of its resource or prompt only for the guards.
      const { run } = tool as { run?: (instance: object, params: unknown[]) => unknown };
      if (run) return run(await scope.instanceOf<object>(found.provided), params);
      return runMethod(found, scope, { params, call, context: context as CallContext, json });
    },
  };
}

/** Runs a method's guards. Throws if one refuses. */
export async function passGuardsOf(found: NestMethod, scope: RequestScope): Promise<void> {
  await passGuards(
    await scope.enhancersOf<CanActivate>("guards", found),
    executionContext(found, scope.request),
  );
}

/** The call's `data`: the caller's, then what the request gives. */
export async function providerData(found: NestMethod, scope: RequestScope, given: unknown): Promise<unknown> {
  if (!scope.request) return given;
  const data = { ...(isObject(given) && given), ...(await scope.data()) };
  for (const parameter of found.parameters) {
    const { from, name, key = name } = parameter.binding;
    if (from === "injected" && key && parameter.read)
      data[key] = await scope.valueOf(parameter, found, executionContext(found, scope.request));
  }
  return data;
}
