// The one path of every call:
// text or object → parse → validate → (repair → validate) → middleware → approval → bind → method → result
import type { Issue } from "../arguments/issue.js";
import { LazyReader } from "../arguments/lazy-reader.js";
import { head, shorten } from "../arguments/preview.js";
import type { Reader } from "../arguments/reader.js";
import type { Accepted, Reading } from "../arguments/reading.js";
import { onAbort } from "./abort.js";
import { approveAndExecute, toolCallOf } from "./approval.js";
import { nameForModel, repairModeOf } from "./call-options.js";
import { execute } from "./execute.js";
import { aborted, brokenSchema, thrownBy, unavailable } from "./failures.js";
import type { CallOptions, Middleware } from "./policy.js";
import type { Runnable } from "./runnable.js";
import { asToolResult, failed, revised, type ToolResult } from "./tool-result.js";

const DEFAULT_MAX_RESULT_CHARS = 100_000;
const CUT_NOTICE = "\n[The result was cut here";
const NO_OPTIONS: CallOptions = {};

type Outcome = ToolResult | Promise<ToolResult>;

/** Runs one call. It resolves exactly once, and never rejects. */
export function dispatch(tool: Runnable, args: unknown, given: CallOptions | undefined): Promise<ToolResult> {
  const options = given ?? NO_OPTIONS;
  const { signal } = options;
  if (!signal) return answer(tool, args, options);
  const { name } = tool.definition;
  if (signal.aborted) return Promise.resolve(aborted(name, signal));
  // An abort also ends the wait for middleware or for an approver.
  return new Promise<ToolResult>((resolve) => {
    const finish = (result: ToolResult): void => {
      stopWaiting();
      resolve(result);
    };
    const stopWaiting = onAbort(signal, () => finish(aborted(name, signal)));
    void answer(tool, args, options).then(finish);
  }).catch((thrown: unknown) => thrownBy(name, thrown, options));
}

/** Each `await` costs about as much as a small validation, so a step is awaited only if it has to be. */
async function answer(tool: Runnable, args: unknown, options: CallOptions): Promise<ToolResult> {
  const { name } = tool.definition;
  const { input } = tool;
  const { middleware, limits } = options;
  let result: ToolResult;
  try {
    while (LazyReader.loading) await LazyReader.loading;
    let reading: Reading | undefined;
    if (!input.isLoaded) {
      reading = middleware?.length || limits ? undefined : input.readPlain(args);
      if (!reading) await input.load();
    }
    if (!reading) {
      let reader: Reader;
      try {
        reader = input.open();
      } catch (cause) {
        return unavailable(name, brokenSchema(name, cause), options);
      }
      const pending = reader.read(args, { repair: repairModeOf(options), limits });
      reading = pending instanceof Promise ? await pending : pending;
    }
    if (!reading.ok) return invalid(tool, reading.issues, options);
    const outcome = middleware?.length
      ? through(middleware, tool, reading, options)
      : run(tool, reading, options);
    result = outcome instanceof Promise ? await outcome : outcome;
  } catch (thrown) {
    result = thrownBy(name, thrown, options);
  }
  const limit = options.maxResultChars ?? DEFAULT_MAX_RESULT_CHARS;
  return result.text.length > limit ? cut(result, limit) : result;
}

function run(tool: Runnable, reading: Accepted, options: CallOptions): Outcome {
  const mayNeedApproval = tool.options.needsApproval || options.needsApproval;
  return mayNeedApproval ? approveAndExecute(tool, reading, options) : execute(tool, reading, options);
}

async function through(
  chain: readonly Middleware[],
  tool: Runnable,
  reading: Accepted,
  options: CallOptions,
): Promise<ToolResult> {
  const { name } = tool.definition;
  const [middleware, ...rest] = chain;
  try {
    if (chain.length === 0) return await run(tool, reading, options);
    if (typeof middleware !== "function") throw new TypeError("`middleware` must be an array of functions.");
    const call = toolCallOf(tool, reading.json, options);
    const next = async (changed: Pick<typeof call, "args"> = call): Promise<ToolResult> => {
      if (options.signal?.aborted) return aborted(name, options.signal);
      let again: Reading;
      try {
        // Always read again: the arguments may have been changed in place, and the copy cannot be changed later.
        again = await tool.input.open().read(changed.args, {
          repair: false,
          limits: options.limits,
          isValue: true,
          isExact: true,
        });
      } catch (thrown) {
        return thrownBy(name, thrown, options);
      }
      if (!again.ok) return invalid(tool, again.issues, options);
      return through(rest, tool, { ...again, repairs: reading.repairs }, options);
    };
    return asToolResult(await middleware(call, next), "Middleware");
  } catch (thrown) {
    return thrownBy(name, thrown, options);
  }
}

function invalid(
  { definition: { name }, input }: Runnable,
  all: readonly Issue[],
  options: CallOptions,
): ToolResult {
  const { text, issues } = input
    .open()
    .feedback(`Invalid arguments for ${shorten(nameForModel(options, name), 128)}:`, all);
  return failed(name, "invalid-arguments", text, { issues });
}

function cut(result: ToolResult, limit: number): ToolResult {
  // Our own sentences are short, and a model needs them whole.
  if (!result.ok && result.error.kind !== "llm" && result.text.length <= 2000) return result;
  // A dispatcher behind a hand-written box may have cut it already.
  if (result.text.includes(CUT_NOTICE, limit - 1) && result.text.length < limit + 100) return result;
  const kept = head(result.text, limit);
  return revised(result, {
    text: `${kept}${CUT_NOTICE}: truncated to ${kept.length} of ${result.text.length} characters.]`,
  });
}
