import {
  context,
  createContextKey,
  propagation,
  SpanKind,
  trace,
  type Attributes,
  type Context,
} from "@opentelemetry/api";
import type { ObservedCall } from "../call/policy.js";
import type { ToolResult } from "../call/tool-result.js";
import { shorten } from "../json/shorten.js";
import { withSpan, type TelemetryOptions } from "./with-span.js";

/** Holds the `wasApproved` function of the call that is being traced, which is the same at every level. */
const TRACED_CALL = createContextKey("toolcrib.tracedCall");
const REFUSALS: readonly unknown[] = ["not-found", "invalid-arguments", "denied"];

/** Traces one tool call as an `execute_tool` span. */
export async function traceCall(
  call: ObservedCall,
  run: () => Promise<ToolResult>,
  options: TelemetryOptions,
): Promise<void> {
  // Several levels may have telemetry, and the call gets one span.
  if (context.active().getValue(TRACED_CALL) === call.wasApproved) return;
  const { definition, input } = call;
  // A model can make up any number of names.
  const name = definition?.name;
  const operation = {
    name: name ? `execute_tool ${name}` : "execute_tool",
    kind: SpanKind.INTERNAL,
    parent: parentOf(call).setValue(TRACED_CALL, call.wasApproved),
    metrics: ["gen_ai.execute_tool.duration"],
    dimensions: { "gen_ai.operation.name": "execute_tool", ...(name && { "gen_ai.tool.name": name }) },
    attributes: {
      "gen_ai.tool.name": shorten(call.name, 200),
      "gen_ai.tool.type": "function",
      "gen_ai.tool.description": definition?.description,
      "gen_ai.tool.call.id": call.callId,
      ...(options.recordContent && { "gen_ai.tool.call.arguments": textOfInput(input) }),
    },
    describe: (result: ToolResult): Attributes => ({
      ...outcomeOf(result, call.wasApproved()),
      ...(options.recordContent && { "gen_ai.tool.call.result": result.text }),
    }),
  };
  await withSpan(operation, run, options);
}

/** The caller's span in another process, unless a span of that trace is active here already. */
function parentOf({ traceContext }: ObservedCall): Context {
  const active = context.active();
  const remote = traceContext ? propagation.extract(active, traceContext) : active;
  return trace.getSpanContext(remote)?.traceId === trace.getSpanContext(active)?.traceId ? active : remote;
}

function outcomeOf(result: ToolResult, wasApproved: boolean): Attributes {
  const kind = result.ok ? undefined : result.error.kind;
  const repairs = result.ok ? [...new Set(result.repairs.map((repair) => repair.kind))] : [];
  return {
    "error.type": kind === "pending" ? undefined : kind,
    "toolcrib.refusal": REFUSALS.includes(kind) ? kind : undefined,
    "toolcrib.approval":
      kind === "pending" || kind === "denied" ? kind : wasApproved ? "approved" : undefined,
    "toolcrib.repairs": repairs.length > 0 ? repairs : undefined,
  };
}

function textOfInput(input: unknown): string | undefined {
  try {
    return typeof input === "string" ? input : JSON.stringify(input);
  } catch {
    // The dispatcher refuses such input, and the span should still show that.
    return undefined;
  }
}
