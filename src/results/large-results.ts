import { checkCount } from "../agent/check-count.js";
import type { Around, WrapperCall } from "../call/around.js";
import { callerKeyOf } from "../call/caller-key.js";
import { cutResult, isCut, resultLimitOf } from "../call/cut-result.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { withChanges } from "../call/tool-result.js";
import { checkOptionKeys } from "../json/option-keys.js";
import { head } from "../json/shorten.js";
import { toToolBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { wrapped } from "../toolbox/wrapped.js";
import { READ_RESULT, readResultTool } from "./read-result.js";
import { ResultStore, type StoredResult } from "./result-store.js";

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
  /** Identifies the caller that `data` belongs to. The default is `data` itself, compared by value where it is plain. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a user name the type of their own data
  readonly callerId?: ((data: any) => string | number) | undefined;
}

/**
 * Keeps results that are longer than `maxResultChars`. The model gets a preview, and a handle for `read_result`.
 *
 * @example
 * new Agent({ model, tools: largeResults(tools, { maxResultChars: 20_000 }) });
 */
export function largeResults(given: ToolSource, options: LargeResultsOptions = {}): ToolBox {
  checkOptionKeys(options, ["maxResultChars", "callerId", ...Object.keys(DEFAULTS)], "largeResults");
  const { maxResultChars, callerId, previewChars = DEFAULTS.previewChars } = options;
  const { maxStoredChars = DEFAULTS.maxStoredChars, expiresInMs = DEFAULTS.expiresInMs } = options;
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
  const source = toToolBox(given);
  if (source.definitions().some(({ name }) => name === READ_RESULT))
    throw new TypeError(
      `largeResults: the source has a tool named "${READ_RESULT}". Rename it with prefixed().`,
    );

  const store = new ResultStore(maxStoredChars, expiresInMs);
  const callerOf = ({ data, credentials }: WrapperCall): string =>
    callerKeyOf(callerId ? data : [credentials, data], { callerId, owner: "largeResults", byIdentity: true });

  // Not middleware: the whole call runs first, so what any level's middleware redacts is never stored.
  const around: Around = async (call, next) => {
    const limit = call.settings.maxResultChars;
    if (call.isInner || call.name === READ_RESULT || limit >= maxKeptChars) return next();
    const whole = await next({ maxResultChars: maxKeptChars });
    const cut = cutResult(whole, call.settings);
    const readerName = cut.text !== whole.text && call.show(readerDefinition)?.name;
    if (!readerName) return cut;
    try {
      const stored = { text: whole.text, isCut: isCut(whole) || whole.text.length > maxKeptChars };
      const handle = store.add(callerOf(call), stored);
      return withChanges(cut, { text: previewOf(stored, readerName, handle, previewChars, limit) });
    } catch (cause) {
      // The tool has run, so the model must not be told that it failed.
      call.reportError(cause);
      return cut;
    }
  };
  const reader = readResultTool((call, handle) => store.get(callerOf(call), handle));
  const { name, description, parameters, annotations } = reader;
  const readerDefinition = { name, description, parameters, annotations } as ToolDefinition;
  // An MCP client cannot use a handle in a resource or a prompt.
  return Object.assign(wrapped(source, { maxResultChars, around, tools: [reader] }), {
    sideBox: source.sideBox?.bind(source),
  });
}

/** The preview and its note fit within `limit` together, so that no outer dispatcher cuts the handle off. */
function previewOf(
  { text, isCut }: StoredResult,
  readerName: string,
  handle: string,
  previewChars: number,
  limit: number,
): string {
  const note = (shown: number): string =>
    `\n[The result was cut here, at offset ${shown} of ${text.length} characters. ` +
    (isCut ? "Even those are only its start: the rest was too long to keep. " : "") +
    `For more, call ${readerName} with handle "${handle}".]`;
  const shown = head(text, Math.max(0, Math.min(previewChars, limit - note(text.length).length)));
  return shown + note(shown.length);
}
