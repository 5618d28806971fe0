import { calledAs, precheckOf } from "../call/call-options.js";
import type { CallRequest, ResolvedTool } from "../call/call.js";
import { notRun } from "../call/dry-run.js";
import { instrumented } from "../call/instrument.js";
import { mergeLevels } from "../call/merge-policy.js";
import type { CallOptions } from "../call/policy.js";
import type { Display, ToolDefinition } from "../call/tool-definition.js";
import { withName, type ToolResult } from "../call/tool-result.js";
import { DefinitionIndex } from "./definition-index.js";
import { callOldCopy } from "./old-copy.js";
import { factsOf, OwnBox } from "./own-box.js";
import type { ToolBox } from "./tool-box.js";

/**
 * Adapts a box that has a dispatcher, but must be reached through its `call`: one from another copy of the package,
 * or a user's subclass of `ToolBoxSet`. It gets the merged policy as the options of the call.
 */
export class ForeignBox extends OwnBox {
  readonly #box: ToolBox;
  readonly #index: DefinitionIndex;

  constructor(box: ToolBox) {
    super(factsOf(box));
    this.#box = box;
    this.#index = new DefinitionIndex(box);
  }

  get description(): string | undefined {
    return this.#box.description;
  }

  definitions(): readonly ToolDefinition[] {
    return this.#index.list();
  }

  onChange(listener: () => void): () => void {
    return this.#box.onChange?.(listener) ?? (() => undefined);
  }

  protected findTool(name: string): ResolvedTool | undefined {
    const definition = this.#index.find(name);
    if (!definition) return undefined;
    const box = this.#box;
    const options = {
      get display(): Display | undefined {
        return box.display?.(name);
      },
    };
    const delegate = (request: CallRequest): Promise<ToolResult> => callThrough(box, definition, request);
    return { definition, tool: { definition, options, delegate }, levels: [] };
  }
}

async function callThrough(
  box: ToolBox,
  definition: ToolDefinition,
  request: CallRequest,
): Promise<ToolResult> {
  const { resolved, input } = request;
  const { name } = resolved.definition;
  const options = calledAs(mergeLevels(request, definition), name);
  // Code that we do not know might run the tool.
  if (precheckOf(options)?.isDryRun && box.call !== OwnBox.prototype.call) return notRun(name);
  const send = async (sent: CallOptions): Promise<ToolResult> =>
    withName(await box.call(definition.name, input, sent), name);
  if (factsOf(box).protocol) return send(options);
  return instrumented({ name, input, resolved, options }, () => callOldCopy(name, definition, options, send));
}
