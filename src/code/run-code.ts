import { failed, ToolResult } from "../call/tool-result.js";
import type { Json } from "../json/json.js";
import type { AddedTool, WrapperContext } from "../toolbox/added-tool.js";
import { builtIn } from "../toolbox/built-in.js";
import { InnerCalls, type AdviceOnPending } from "./inner-calls.js";
import type { CodeLimits } from "./limits.js";
import { describeCalls, describeEnding, describeFailures, describeUnawaited, failureText } from "./report.js";
import { runInSandbox } from "./sandbox.js";

const NAME = "run_code";
const NOTHING = "The code returned no value. It is the body of a function, so use `return` to see one.";

const parameters = builtIn({
  type: "object",
  properties: { code: { type: "string", maxLength: 200_000, description: "The body of an async function." } },
  required: ["code"],
  additionalProperties: false,
});

/** The `run_code` tool, less its description. */
export function runCodeTool(
  limits: CodeLimits,
  advice: AdviceOnPending,
): Omit<AddedTool<{ code: string }>, "description"> {
  return {
    name: NAME,
    parameters,
    execute: ({ code }, context) => runCode(withoutFence(code), context, limits, advice),
  };
}

async function runCode(
  code: string,
  context: WrapperContext,
  limits: CodeLimits,
  advice: AdviceOnPending,
): Promise<ToolResult> {
  const calls = new InnerCalls(context, limits, advice);
  const { records } = calls;
  context.describeWork(() => describeCalls(records));
  const logs: string[] = [];
  const ending = await runInSandbox({
    code,
    names: context.tools.definitions().map(({ name }) => name),
    limits,
    signal: context.signal,
    call: (...request) => calls.call(...request),
    log: (line) => logs.push(line),
  });
  await calls.close();
  const logged = logs.length > 0 ? `Logs:\n${logs.join("\n")}` : undefined;

  if (ending.type !== "return") {
    // Never `pending`, whatever an inner call was: a resume would run the code again.
    const isTimeout = ending.type === "limit" && ending.limit === "maxComputeMs";
    const rest = paragraphs(describeCalls(records), logged);
    const text = failureText(describeEnding(ending, code, limits), rest, context.settings.maxResultChars);
    if (ending.type === "crash") context.reportError(ending.cause);
    return failed(NAME, isTimeout ? "timeout" : "execution", text);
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
  return ToolResult.success(NAME, value, { text, content: calls.media });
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
