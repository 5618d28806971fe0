import type { Call, CallStart, Level, ResolvedTool } from "../call/call.js";
import type { CallOptions } from "../call/policy.js";
import { shownBy } from "../call/run-around.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { failed, type ToolResult } from "../call/tool-result.js";
import { factsOf, OwnBox } from "./own-box.js";

/** The tools that a call can call in turn, under its own levels: their policies, filters and renamings all hold. */
export class InnerBox extends OwnBox {
  readonly #source: OwnBox;
  readonly #outer: Call<unknown>;

  constructor(source: OwnBox, outer: Call<unknown>) {
    super({ owner: factsOf(source).owner, isFixed: false });
    this.#source = source;
    this.#outer = outer;
  }

  definitions(): readonly ToolDefinition[] {
    const list = this.#source.definitions();
    return this.#outer.levels.some(({ view }) => view) ? list.flatMap((tool) => this.show(tool) ?? []) : list;
  }

  /** One of the source's tools as the outermost level lists it, or nothing if a level hides it. */
  show(definition: ToolDefinition): ToolDefinition | undefined {
    return shownBy(this.#outer.levels, definition);
  }

  /** A call that the running tool makes for itself. It has an id of its own, and no approval carries over to it. */
  async callInside(
    name: string,
    input: unknown,
    signal: AbortSignal,
    given?: CallOptions,
  ): Promise<ToolResult> {
    const outer = this.#outer;
    const suffix = `.${++outer.innerCalls}`;
    const { callId = outer.id } = outer.options;
    const options = { data: outer.givenData, signal, callId: callId + suffix, ...given };
    const result = await this.start({ ...insideOf(outer), name, input, options, id: outer.id + suffix });
    // It cannot pause the outer call, whose resume would repeat all that the tool has done before.
    return result.ok || !result.error.pending ? result : failed(result.name, "pending", result.text);
  }

  /** A call that takes the place of the outer one, with its id and its answer. Only the first can. */
  callInstead(name: string, input: unknown, given?: CallOptions): Promise<ToolResult> {
    const outer = this.#outer;
    if (outer.innerCalls++ > 0)
      throw new TypeError(`\`forward\` of \`${outer.name}\` may make only one call.`);
    const { id, defaults, credentials, agentRun, answer, precheck, depth, isInner } = outer;
    const { signal, callId, traceContext, onProgress } = outer.options;
    const options = { data: outer.givenData, signal, callId, traceContext, onProgress, ...given };
    return this.start({
      name,
      input,
      options,
      id,
      defaults,
      credentials,
      agentRun,
      answer,
      precheck,
      depth,
      isInner,
    });
  }

  protected findTool(name: string): ResolvedTool | undefined {
    return resolveUnder(this.#outer.levels, this.#source, name);
  }

  protected override levelsFor(definition: ToolDefinition): readonly Level[] {
    return this.#outer.levels.map(({ policy }) => ({ policy, definition }));
  }
}

/** A tool answers to the name that it is shown under, and to the source's, by which a wrapper's own code knows it. */
export function resolveUnder(
  outer: readonly Level[],
  source: OwnBox,
  name: string,
): ResolvedTool | undefined {
  const sourceName = outer.reduce<string | undefined>(
    (outerName, { view }) => (outerName !== undefined && view ? view.sourceName(outerName) : outerName),
    name,
  );
  const shown = sourceName === undefined ? undefined : under(outer, source.resolveTool(sourceName));
  return shown?.definition.name === name || sourceName === name
    ? shown
    : under(outer, source.resolveTool(name));
}

function under(outer: readonly Level[], found: ResolvedTool | undefined): ResolvedTool | undefined {
  if (!found) return undefined;
  const levels = [...found.levels];
  let definition: ToolDefinition | undefined = found.definition;
  for (const { policy, view } of [...outer].reverse()) {
    if (view) definition = view.show(definition);
    if (!definition) return undefined;
    levels.unshift({ policy, definition, view });
  }
  return { definition, tool: found.tool, levels };
}

/** What a call inherits from the running tool that makes it. */
export function insideOf({ defaults, credentials, agentRun, depth }: Call<unknown>): Partial<CallStart> {
  return { defaults, credentials, agentRun, depth: depth + 1, isInner: true };
}
