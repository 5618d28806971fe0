// The one path of every call:
// text or object → parse → validate → (repair → validate) → middleware → approval → bind → method → result
import type { Issue } from "../arguments/issue.js";
import { feedback } from "../arguments/feedback/feedback.js";
import { shorten } from "../json/shorten.js";
import type { ArgumentParser } from "../arguments/argument-parser.js";
import type { ValidArguments, ParsedArguments } from "../arguments/parsed-arguments.js";
import { onAbort } from "./abort.js";
import { approveAndExecute, toolCallOf } from "./approval.js";
import { nameForModel, repairModeOf } from "./call-options.js";
import { cutResult } from "./cut-result.js";
import { execute } from "./execute.js";
import { aborted, brokenSchema, thrownBy, unavailable } from "./failures.js";
import type { CallOptions, Middleware } from "./policy.js";
import type { Runnable } from "./resolved-tool.js";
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

async function answer(tool: Runnable, args: unknown, options: CallOptions): Promise<ToolResult> {
  let parser: ArgumentParser;
  try {
    parser = await tool.input();
  } catch (cause) {
    const { name } = tool.definition;
    return unavailable(name, brokenSchema(name, cause), options);
  }
  try {
    return await proceed(
      tool,
      await parser.parse(args, { repair: repairModeOf(options), limits: options.limits }),
      options,
    );
  } catch (thrown) {
    return fault(tool, thrown, options);
  }
}

function proceed(tool: Runnable, reading: ParsedArguments, options: CallOptions): Outcome {
  if (!reading.ok) return invalid(tool, reading.issues, options);
  const { middleware } = options;
  if (!middleware?.length) return run(tool, reading, options);
  return through(middleware, tool, reading, options).then((result) => cutResult(result, options));
}

function fault(tool: Runnable, thrown: unknown, options: CallOptions): ToolResult {
  return cutResult(thrownBy(tool.definition.name, thrown, options), options);
}

function run(tool: Runnable, reading: ValidArguments, options: CallOptions): Outcome {
  const mayNeedApproval = tool.options.needsApproval || options.needsApproval;
  if (!mayNeedApproval) return execute(tool, reading, options);
  return approveAndExecute(tool, reading, options).catch((thrown: unknown) => fault(tool, thrown, options));
}

async function through(
  chain: readonly Middleware[],
  tool: Runnable,
  reading: ValidArguments,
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
      let again: ParsedArguments;
      try {
        // Always read again: the arguments may have been changed in place, and the copy cannot be changed later.
        again = await (
          await tool.input()
        ).parse(changed.args, {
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
  { definition: { name } }: Runnable,
  all: readonly Issue[],
  options: CallOptions,
): ToolResult {
  const { text, issues } = feedback(
    `Invalid arguments for ${shorten(nameForModel(options, name), 128)}:`,
    all,
  );
  return failed(name, "invalid-arguments", text, { issues });
}
