// The tools that a wrapper adds to its source, and through which a model reaches the source's own.
import type { ParseSettings } from "../arguments/parsed-arguments.js";
import type { WrapperCall } from "../call/around.js";
import type { Call, ExecutableTool, ForwardingTool } from "../call/call.js";
import { instrumented } from "../call/instrument.js";
import type { CallOptions } from "../call/policy.js";
import { wrapperCallOf } from "../call/run-around.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { asToolResult, type ToolResult } from "../call/tool-result.js";
import type { ToolContext } from "../call/tool-settings.js";
import { boxOfTool } from "./define-tool.js";
import { InnerBox, resolveUnder } from "./inner-box.js";
import { ownerName, type OwnBox } from "./own-box.js";
import type { Tool } from "./tool.js";

/** A wrapper's source, under all that stands outside it: policies, filters and renamings. */
export interface InnerTools {
  /** The tools that can be called, as the model knows them. */
  definitions(): readonly ToolDefinition[];
  /** One of the source's own definitions as the model knows it, or nothing if it is hidden. */
  show(definition: ToolDefinition): ToolDefinition | undefined;
  /** Runs a tool, with the `data` and the signal of the outer call. `options` win over every level's settings. */
  call(name: string, args?: unknown, options?: CallOptions): Promise<ToolResult>;
}

/** What `forward` knows about its call. */
export interface ForwardContext extends WrapperCall {
  /** The name that the model called. */
  readonly name: string;
  readonly tools: InnerTools;
}

/** The context of a tool that a wrapper adds. */
export interface WrapperContext extends ToolContext, ForwardContext {
  /** If the call is aborted or times out, the model also reads what `describe` then gives. */
  describeWork(describe: () => string | undefined): void;
}

/** A tool that a wrapper adds. It has either `execute` or `forward`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets `execute` name its own argument type
export interface AddedTool<In = any> extends Omit<Tool<In>, "execute"> {
  /** Replaces `description` with one that tells of the source's tools, as the model knows them. */
  describe?(tools: readonly ToolDefinition[]): string;
  /** Runs like any tool. Every level sees this call, and each that it makes through `context.tools`. */
  execute?(args: In, context: WrapperContext): unknown;
  /** Gets the model's input unchecked, and makes one call through `context.tools`. That is all that the levels see. */
  forward?(input: unknown, context: ForwardContext): Promise<ToolResult>;
  /** The wrapper's other tools that the description names. It follows a renaming of them. */
  readonly mentions?: readonly string[] | undefined;
  /**
   * For a `forward` whose input is `{ name, args }`: reads that, so that a framework can show the call that will run.
   * @internal
   */
  innerCallOf?(
    input: unknown,
    settings: ParseSettings,
  ): Promise<{ name: string; args?: unknown } | undefined>;
}

/** An added tool as the dispatcher runs it. Throws if it lacks a part. */
export function toolOver(source: OwnBox, added: AddedTool): ExecutableTool | ForwardingTool {
  // A spread would lose what a class keeps on its prototype, `needsApproval` among it.
  if (ownerName(added, "")) throw new TypeError("wrapped: each of `tools` must be an object literal.");
  const { describe: _, mentions: _m, innerCallOf, forward, ...plain } = added;
  const asTool = (forward ? { ...plain, execute: forward } : plain) as Tool;
  const tool = boxOfTool(asTool).resolveTool(added.name)?.tool as ExecutableTool;
  if (!forward) {
    const invoke: ExecutableTool["invoke"] = ([args], call, { signal, callId, progress }) => {
      const box = new InnerBox(source, call);
      return added.execute?.(args, {
        ...contextOf(call, box, (name, input, options) => box.callInside(name, input, signal, options)),
        ...{ signal, callId, progress },
        describeWork: (describe) => void (call.describeWork = describe),
      });
    };
    return { ...tool, invoke };
  }
  return {
    definition: tool.definition,
    options: tool.options,
    async mapInnerInput(input, settings, levels, map) {
      const inner = await innerCallOf?.(input, settings);
      const args = inner && (await map(resolveUnder(levels, source, inner.name), inner.args ?? undefined));
      return args && { ...inner, args };
    },
    async forward(call) {
      const box = new InnerBox(source, call);
      const context = contextOf(call, box, (name, input, options) => box.callInstead(name, input, options));
      const result = asToolResult(await forward.call(added, call.input, context), "`forward`");
      // Instruments watch every call, and without an inner one they have seen nothing of this.
      return call.innerCalls > 0 ? result : instrumented(call, () => Promise.resolve(result));
    },
  };
}

function contextOf(call: Call<unknown>, box: InnerBox, callTool: InnerTools["call"]): ForwardContext {
  const tools: InnerTools = {
    definitions: () => box.definitions(),
    show: (definition) => box.show(definition),
    call: callTool,
  };
  return { ...wrapperCallOf(call), name: call.calledAs, tools };
}
