// The one path of every call:
// text or object → parse → validate → (repair → validate) → middleware → approval → bind → method → result
import type { Issue } from "../arguments/issue.js";
import { LazyReader } from "../arguments/lazy-reader.js";
import { shorten } from "../arguments/preview.js";
import type { Reader } from "../arguments/reader.js";
import type { Accepted, Reading } from "../arguments/reading.js";
import { onAbort } from "./abort.js";
import { approveAndExecute, toolCallOf } from "./approval.js";
import { nameForModel, repairModeOf } from "./call-options.js";
import { cutResult } from "./cut-result.js";
import { execute } from "./execute.js";
import { aborted, brokenSchema, thrownBy, unavailable } from "./failures.js";
import type { CallOptions, Middleware } from "./policy.js";
import type { Runnable } from "./runnable.js";
import { asToolResult, failed, type ToolResult } from "./tool-result.js";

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

/** Each promise costs about as much as a small validation, so a step makes one only if it has to wait. */
function answer(tool: Runnable, args: unknown, options: CallOptions, hasLoaded = false): Promise<ToolResult> {
  const { input } = tool;
  const { loading } = LazyReader;
  if (loading) return loading.then(() => answer(tool, args, options, hasLoaded));
  try {
    const plain =
      input.isLoaded || options.limits || options.middleware?.length ? undefined : input.readPlain(args);
    if (plain) return Promise.resolve(run(tool, plain, options));
    if (!input.isLoaded && !hasLoaded) return input.load().then(() => answer(tool, args, options, true));
    let reader: Reader;
    try {
      reader = input.open();
    } catch (cause) {
      const { name } = tool.definition;
      return Promise.resolve(unavailable(name, brokenSchema(name, cause), options));
    }
    const reading = reader.read(args, { repair: repairModeOf(options), limits: options.limits });
    if (!(reading instanceof Promise)) return Promise.resolve(proceed(tool, reading, options));
    return reading
      .then((read) => proceed(tool, read, options))
      .catch((thrown: unknown) => fault(tool, thrown, options));
  } catch (thrown) {
    return Promise.resolve(fault(tool, thrown, options));
  }
}

function proceed(tool: Runnable, reading: Reading, options: CallOptions): Outcome {
  if (!reading.ok) return invalid(tool, reading.issues, options);
  const { middleware } = options;
  if (!middleware?.length) return run(tool, reading, options);
  return through(middleware, tool, reading, options).then((result) => cutResult(result, options));
}

function fault(tool: Runnable, thrown: unknown, options: CallOptions): ToolResult {
  return cutResult(thrownBy(tool.definition.name, thrown, options), options);
}

function run(tool: Runnable, reading: Accepted, options: CallOptions): Outcome {
  const mayNeedApproval = tool.options.needsApproval || options.needsApproval;
  if (!mayNeedApproval) return execute(tool, reading, options);
  return approveAndExecute(tool, reading, options).catch((thrown: unknown) => fault(tool, thrown, options));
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
