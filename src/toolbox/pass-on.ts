// A call to a box that is reached through its own `call`, and the calls that this box passes on to others.
import { lazyParser, type LazyParser } from "../arguments/lazy-parser.js";
import type { CallContext } from "../call/call-context.js";
import type { Call, CallStart, ExecutableTool } from "../call/call.js";
import type { CallOptions } from "../call/policy.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import { asToolResult } from "../call/tool-result.js";
import type { ToolContext } from "../call/tool-settings.js";
import { copyJson, equalJson } from "../json/json.js";
import type { ToolBox } from "./tool-box.js";

/** The `parent` option. It is a function, so that it stays out of a log or a comparison of the options. */
type Parent = (start: CallStart, definition: ToolDefinition) => CallStart;

/** The tool whose method is `box.call`. */
export function passingOn(
  box: ToolBox,
  definition: ToolDefinition,
  parser: LazyParser = lazyParser({ parameters: definition.parameters }),
): ExecutableTool {
  const { name } = definition;
  return {
    definition,
    parser,
    isPassedOn: true,
    options: {
      get display(): Display | undefined {
        return box.display?.(name);
      },
    },
    bind: () => [],
    async invoke(_params, call, context, json) {
      const result = await box.call(name, json, optionsFor(call, context, copyJson(json)));
      return asToolResult(result, `call() of the box with the tool \`${name}\``);
    },
  };
}

/** A call under the levels of its `parent`, if it has one. `definition` is the tool that it goes to. */
export function withParent(start: CallStart, definition: ToolDefinition): CallStart {
  const parent = start.options?.parent as Parent | undefined;
  return parent ? parent(start, definition) : start;
}

/** What a box needs to do the work itself. The rest of the policy reaches an inner call through `parent`. */
function optionsFor(call: Call, context: ToolContext, args: unknown): CallOptions {
  const { data, traceContext, onProgress, maxResultChars, timeoutMs, onError } = call.options;
  const { exposeErrors, injectTraceContext, annotateTrace } = call.options;

  const parent: Parent = (start, definition) => {
    const given = start.options ?? {};
    const isSameTool = isSame(call.tool.definition, definition);
    const isSameCall = isSameTool && equalJson(start.input, args);
    call.isSerialized = true;
    const isOwnId = given.callId === undefined || given.callId === call.id;
    return {
      ...start,
      options: {
        ...given,
        // What the box has left as it was, the levels decide again, together with those behind it.
        ...(given.timeoutMs === timeoutMs && { timeoutMs: undefined }),
        ...(given.onError === onError && { onError: undefined }),
        ...(isOwnId && { callId: call.options.callId }),
        ...(call.isApproved && { needsApproval: true }),
      },
      id: !isOwnId ? start.id : isSameCall ? call.id : `${call.id}.${++call.innerCalls}`,
      outerLevels: call.levels.map((level) => ({
        ...level,
        definition: isSameTool ? level.definition : definition,
        isRepeat: true,
        isSameTool,
      })),
      defaults: call.isApproved ? { ...call.defaults, approve: () => "later" } : call.defaults,
      calledAs: isSameTool ? call.calledAs : start.calledAs,
      credentials: call.credentials,
      agentRun: call.agentRun,
      // An answer that this call has used must not approve a second one.
      answer: (call.answer?.depth ?? 0) > call.depth ? call.answer : undefined,
      approvedArgs: call.isApproved && isSameTool ? args : undefined,
      givenData: given.data === data ? call.givenData : given.data,
      depth: call.depth + 1,
      isInner: call.isInner,
    };
  };

  return {
    signal: context.signal,
    callId: call.id,
    onProgress: onProgress && ((progress) => (context as CallContext).report(progress)),
    ...{
      data,
      traceContext,
      maxResultChars,
      timeoutMs,
      onError,
      exposeErrors,
      injectTraceContext,
      annotateTrace,
    },
    parent,
  };
}

/** Each tool has a `parameters` object of its own, which a renamed copy of its definition shares. */
function isSame(listed: ToolDefinition, inner: ToolDefinition): boolean {
  return listed.name === inner.name || listed.parameters === inner.parameters;
}
