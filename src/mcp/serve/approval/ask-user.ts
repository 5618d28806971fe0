import type {
  ElicitRequestFormParams,
  InputRequiredResult,
  Server,
  ServerContext,
} from "@modelcontextprotocol/server";
import { denied } from "../../../call/approval.js";
import { withAnswer } from "../../../call/call-options.js";
import type { Approval, CallOptions } from "../../../call/policy.js";
import type { PendingApproval } from "../../../call/tool-error.js";
import type { ToolResult } from "../../../call/tool-result.js";
import { showControls } from "../../../display/control-codes.js";
import { canonicalText, isObject } from "../../../json/json.js";
import type { Caller } from "../caller.js";
import type { Approvals, Question } from "./approvals.js";
import { supportsForms } from "./legacy-questions.js";

/** The key of our one entry in `inputRequests` and `inputResponses`. */
const INPUT_KEY = "approval";
/** A question shows the arguments in full, and the retry carries them twice, so their size has a limit. */
const MAX_QUESTION_CHARS = 200_000;
/** Bounds the questions about one call, whose final arguments may differ on each attempt. */
const MAX_ROUNDS = 8;

/** One `tools/call` request. */
export interface ToolRequest {
  readonly server: Server;
  readonly context: ServerContext;
  readonly caller: Caller;
  readonly wireName: string;
  readonly args: unknown;
}

type Run = (options: CallOptions) => Promise<ToolResult>;

async function hashOf({ wireName, args }: ToolRequest): Promise<string> {
  const hash = await crypto.subtle.digest(
    "SHA-256",
    new TextEncoder().encode(canonicalText([wireName, args])),
  );
  return btoa(String.fromCharCode(...new Uint8Array(hash)));
}

/** A form without fields: accepting it approves the call. */
function formFor({ name, args }: PendingApproval): ElicitRequestFormParams {
  const message = showControls(
    `Allow the tool ${JSON.stringify(name)} to run?\n\n${JSON.stringify(args, null, 2)}`,
  );
  return { mode: "form", message, requestedSchema: { type: "object", properties: {} } };
}

/** The user's decision in an elicitation result, if it holds one. */
function decisionIn(result: unknown): Approval | undefined {
  const action = isObject(result) && result.action;
  if (action === "accept") return true;
  if (action === "decline") return { approved: false, reason: "the user declined it." };
  return action === "cancel" ? { approved: false, reason: "the user dismissed the question." } : undefined;
}

/** Runs the call, with the user's answer if the request is a retry that carries one for this tool and arguments. */
async function runWithAnswer(
  approvals: Approvals,
  request: ToolRequest,
  options: CallOptions,
  run: Run,
): Promise<ToolResult> {
  const { mcpReq } = request.context;
  // The SDK has checked the signature, the expiry and the caller.
  const question = mcpReq.requestState<Question>();
  const approval = decisionIn(mcpReq.inputResponses?.[INPUT_KEY]);
  if (!question || !approval || question.request !== (await hashOf(request))) return run(options);
  if (!(await approvals.claim(question.id)))
    return denied(request.wireName, "this answer was already used, so the call may have run before.");
  return run(withAnswer({ ...options, callId: question.id }, { ...question.pending, approval }));
}

/**
 * Runs a call, and asks the client's user if it is left pending. A legacy HTTP client is asked within this request.
 * Any other gets an `input_required` result, which the SDK turns into an elicitation for a legacy stdio client.
 */
export async function callAskingUser(
  approvals: Approvals,
  request: ToolRequest,
  given: CallOptions,
  run: Run,
): Promise<ToolResult | InputRequiredResult> {
  const { server, context, caller, wireName } = request;
  const options: CallOptions = { ...given, approve: given.approve ?? (() => "later") };
  let result = await runWithAnswer(approvals, request, options, run);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const pending = result.ok ? undefined : result.error.pending;
    if (!pending) return result;
    const params = formFor(pending);
    if (params.message.length > MAX_QUESTION_CHARS)
      return denied(wireName, "it needs approval, and its arguments are too large to show to the user.");
    const id = crypto.randomUUID();

    const envelope: Record<string, unknown> | undefined = context.mcpReq.envelope;
    if (
      supportsForms(
        envelope?.["io.modelcontextprotocol/clientCapabilities"] ?? server.getClientCapabilities(),
      )
    ) {
      const requestState = await approvals.sign(
        { id, request: await hashOf(request), pending },
        caller,
        context,
      );
      const inputRequests = { [INPUT_KEY]: { method: "elicitation/create" as const, params } };
      return { resultType: "input_required", inputRequests, requestState };
    }
    if (!approvals.legacy?.canAsk(context))
      return denied(wireName, "it needs approval, and this client cannot ask its user.");
    const question = { params, callerId: approvals.callerId(caller), signal: options.signal };
    const approval = decisionIn(await approvals.legacy.ask(server, context, question));
    if (!approval) return denied(wireName, "the user gave no answer.");
    result = await run(withAnswer({ ...options, callId: id }, { ...pending, approval }));
  }
  return result;
}
