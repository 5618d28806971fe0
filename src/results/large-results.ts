import { checkCount } from "../agent/check-count.js";
import type { CallRequest, ResolvedTool } from "../call/call.js";
import { checkPolicy } from "../call/check-policy.js";
import { cutResult, resultLimitOf } from "../call/cut-result.js";
import { reportFailure } from "../call/failures.js";
import { mergeLevels } from "../call/merge-policy.js";
import { startCall } from "../call/start-call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { failed, withChanges, type ToolResult } from "../call/tool-result.js";
import { cached } from "../json/cached.js";
import { head } from "../json/shorten.js";
import { factsOf, OwnBox } from "../toolbox/own-box.js";
import { toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { callerKeyOf } from "./caller-key.js";
import { READ_RESULT, readResultTool } from "./read-result.js";
import { ResultStore } from "./result-store.js";

const DEFAULTS = { previewChars: 2000, maxStoredChars: 50_000_000, expiresInMs: 3_600_000 };
/** The share of the store that one result may take. */
const MAX_SHARE = 0.2;

/** The settings of `largeResults`. */
export interface LargeResultsOptions {
  /** A longer result is stored, and this is the size of a page. It is the policy setting, so an outer level's wins. */
  readonly maxResultChars?: number | undefined;
  /** How much of a stored result the model gets at once. The default is 2,000. */
  readonly previewChars?: number | undefined;
  /** The size of the store. One result may take a fifth of it. The default is 50 million. */
  readonly maxStoredChars?: number | undefined;
  /** How long a result can be read. The default is one hour. */
  readonly expiresInMs?: number | undefined;
  /** Identifies the caller that `data` belongs to. The default is `data` as JSON. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a user name the type of their own data
  readonly callerId?: ((data: any) => string | number) | undefined;
}

/** Keeps results that are longer than `maxResultChars`. The model gets a preview, and a handle for `read_result`. */
export function largeResults(source: ToolSource, options: LargeResultsOptions = {}): ToolBox {
  return new LargeResultsBox(toOwnBox(source), options);
}

class LargeResultsBox extends OwnBox {
  readonly #source: OwnBox & ToolBox;
  readonly #store: ResultStore;
  readonly #reader: ResolvedTool;
  readonly #previewChars: number;
  readonly #maxKeptChars: number;
  readonly #callerId: LargeResultsOptions["callerId"];
  readonly #lists = new WeakMap<readonly ToolDefinition[], readonly ToolDefinition[]>();

  constructor(source: OwnBox, options: LargeResultsOptions) {
    const { maxResultChars, callerId, previewChars = DEFAULTS.previewChars } = options;
    const { maxStoredChars = DEFAULTS.maxStoredChars, expiresInMs = DEFAULTS.expiresInMs } = options;
    super(factsOf(source), checkPolicy({ maxResultChars }, "largeResults"));
    checkCount("previewChars", previewChars, 0);
    checkCount("maxStoredChars", maxStoredChars, 1);
    checkCount("expiresInMs", expiresInMs, 1);
    if (callerId !== undefined && typeof callerId !== "function")
      throw new TypeError("largeResults: `callerId` must be a function.");
    const maxKeptChars = Math.floor(maxStoredChars * MAX_SHARE);
    if (maxKeptChars <= resultLimitOf({ maxResultChars }))
      throw new TypeError(
        "largeResults: nothing would be stored. Make `maxStoredChars` more than five times `maxResultChars`.",
      );
    if (source.resolveTool(READ_RESULT))
      throw new TypeError(
        `largeResults: the source has a tool named "${READ_RESULT}". Rename it with prefixed().`,
      );
    this.#source = source;
    this.#store = new ResultStore(maxStoredChars, expiresInMs);
    this.#previewChars = previewChars;
    this.#maxKeptChars = maxKeptChars;
    this.#callerId = callerId;
    const tool = readResultTool((data, handle) => this.#store.get(callerKeyOf(data, callerId), handle));
    this.#reader = { definition: tool.definition, tool, levels: [] };
  }

  get description(): string | undefined {
    return this.#source.description;
  }

  definitions(): readonly ToolDefinition[] {
    const list = this.#source.definitions();
    return cached(this.#lists, list, () =>
      Object.freeze([...list.filter(({ name }) => name !== READ_RESULT), this.#reader.definition]),
    );
  }

  onChange(listener: () => void): () => void {
    return this.#source.onChange?.(listener) ?? (() => undefined);
  }

  protected findTool(name: string): ResolvedTool | undefined {
    if (name === READ_RESULT) return this.#reader;
    const found = this.#source.resolveTool(name);
    if (!found) return undefined;
    const { tool } = found;
    const delegate = (request: CallRequest): Promise<ToolResult> =>
      this.#run({ ...request, resolved: { ...request.resolved, tool } });
    return { ...found, tool: { definition: tool.definition, options: tool.options, delegate } };
  }

  /** Not middleware: the whole call runs first, so what any level's middleware redacts is never stored. */
  async #run(request: CallRequest): Promise<ToolResult> {
    const options = mergeLevels(request, request.resolved.definition);
    const limit = resultLimitOf(options);
    if (limit >= this.#maxKeptChars) return startCall(request);
    const callerOptions = { ...request.callerOptions, maxResultChars: this.#maxKeptChars };
    const whole = await startCall({ ...request, callerOptions });
    const cut = cutResult(whole, options);
    if (cut.text === whole.text) return cut;
    try {
      const handle = this.#store.add(callerKeyOf(options.data, this.#callerId), whole.text);
      return withChanges(cut, { text: previewOf(whole.text, handle, this.#previewChars, limit) });
    } catch (cause) {
      // The tool has run, so the model must not be told that it failed.
      reportFailure(failed(whole.name, "execution", "The result could not be stored", { cause }), options);
      return cut;
    }
  }
}

/** The preview and its note fit within `limit` together, so that no outer dispatcher cuts the handle off. */
function previewOf(text: string, handle: string, previewChars: number, limit: number): string {
  const note = (shown: number): string =>
    `\n[The result was cut here, at offset ${shown} of ${text.length} characters. ` +
    `For more, call ${READ_RESULT} with handle "${handle}".]`;
  const shown = head(text, Math.max(0, Math.min(previewChars, limit - note(text.length).length)));
  return shown + note(shown.length);
}
