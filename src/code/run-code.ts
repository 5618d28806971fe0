import { lazyParser } from "../arguments/lazy-parser.js";
import { timeoutOf } from "../call/call-options.js";
import type { Call, ExecutableTool } from "../call/call.js";
import { resultLimitOf } from "../call/cut-result.js";
import { reportFailure } from "../call/failures.js";
import { failed, ToolResult } from "../call/tool-result.js";
import type { ToolContext } from "../call/tool-settings.js";
import type { Json } from "../json/json.js";
import { InnerCalls, type CodeTools } from "./inner-calls.js";
import type { CodeLimits } from "./limits.js";
import { describeCalls, describeEnding, describeFailures, describeUnawaited, failureText } from "./report.js";
import { runInSandbox } from "./sandbox.js";

const NAME = "run_code";
const NOTHING = "The code returned no value. It is the body of a function, so use `return` to see one.";
/** `setTimeout` fires at once for a longer delay. */
const LONGEST_TIMER = 2 ** 31 - 1;

const parameters = {
  type: "object",
  properties: { code: { type: "string", maxLength: 200_000, description: "The body of an async function." } },
  required: ["code"],
  additionalProperties: false,
};
const parser = lazyParser({ parameters });

/** The `run_code` tool. */
export function runCodeTool(description: string, tools: CodeTools, limits: CodeLimits): ExecutableTool {
  return {
    definition: { name: NAME, description, parameters },
    parser,
    // It keeps the policy's timeout itself, so that it can still tell the model which calls were made.
    options: { timeoutMs: Infinity },
    bind: (value, context) => [value, context],
    async invoke(params, call) {
      const [{ code }, { signal, progress }] = params as [{ code: string }, ToolContext];
      const deadline = new AbortController();
      const timeUp = (): void => deadline.abort(new DOMException("The code timed out.", "TimeoutError"));
      const timer = setTimeout(timeUp, Math.min(timeoutOf(call.options), LONGEST_TIMER));
      try {
        const context = { signal: AbortSignal.any([signal, deadline.signal]), progress };
        return await runCode(withoutFence(code), { tools, limits, call, context });
      } finally {
        clearTimeout(timer);
      }
    },
  };
}

interface Setting {
  readonly tools: CodeTools;
  readonly limits: CodeLimits;
  readonly call: Call;
  readonly context: Pick<ToolContext, "signal" | "progress">;
}

async function runCode(code: string, { tools, limits, call, context }: Setting): Promise<ToolResult> {
  const calls = new InnerCalls(tools, call, context, limits);
  const logs: string[] = [];
  const ending = await runInSandbox({
    code,
    names: tools.names(),
    limits,
    signal: context.signal,
    call: (...request) => calls.call(...request),
    log: (line) => logs.push(line),
  });
  await calls.close();
  const { records } = calls;
  const logged = logs.length > 0 ? `Logs:\n${logs.join("\n")}` : undefined;

  if (ending.type !== "return") {
    // Never `pending`, whatever an inner call was: a resume would run the code again.
    const isTimeout =
      ending.type === "aborted" || (ending.type === "limit" && ending.limit === "maxComputeMs");
    const rest = paragraphs(describeCalls(records), logged);
    const text = failureText(describeEnding(ending, code, limits), rest, resultLimitOf(call.options));
    if (ending.type === "crash")
      return reportFailure(failed(call.name, "execution", text, ending), call.options);
    return failed(call.name, isTimeout ? "timeout" : "execution", text);
  }
  const value = ending.json === "" ? undefined : (JSON.parse(ending.json) as Json);
  const returned = value === undefined ? NOTHING : typeof value === "string" ? value : ending.json;
  const dropped =
    calls.droppedMedia > 0 ? `${calls.droppedMedia} more attachments were left out.` : undefined;
  // The warnings come first, so that a long value cannot push them past the cut.
  const warnings = paragraphs(
    describeFailures(records),
    ending.isEarly || value === undefined ? describeUnawaited(records) : undefined,
  );
  const text = paragraphs(
    warnings || undefined,
    warnings && value !== undefined ? `Returned:\n${returned}` : returned,
    dropped,
    logged,
  );
  return ToolResult.success(call.name, value, { text, content: calls.media });
}

function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter((part) => part !== undefined).join("\n\n");
}

/** Models often send a Markdown code block. The lines keep their numbers. */
function withoutFence(code: string): string {
  const opening = /^\s*```[a-z]*(?=\r?\n)/.exec(code)?.[0];
  const end = code.trimEnd();
  return opening && end.endsWith("\n```")
    ? opening.replace(/[^\n]/g, "") + end.slice(opening.length, -3)
    : code;
}
