import type { ElicitRequestFormParams, InputRequiredResult } from "@modelcontextprotocol/server";
import { denied } from "../../../call/approval.js";
import type { Approval } from "../../../call/policy.js";
import type { PendingApproval } from "../../../call/tool-error.js";
import type { ToolResult } from "../../../call/tool-result.js";
import { showControls } from "../../../display/control-codes.js";
import { canonicalText, isObject } from "../../../json/json.js";
import { runRequest, type Attempt, type CallRequest } from "../run-request.js";
import type { Approvals, Question } from "./approvals.js";
import { supportsForms } from "./legacy-questions.js";

/** The key of our one entry in `inputRequests` and `inputResponses`. */
const INPUT_KEY = "approval";
/** A question shows the arguments in full, and the retry carries them twice, so their size has a limit. */
const MAX_QUESTION_CHARS = 200_000;
/** Bounds the questions about one call, whose final arguments may differ on each attempt. */
const MAX_ROUNDS = 8;

async function hashOf({ context, target }: CallRequest): Promise<string> {
  const hash = await crypto.subtle.digest(
    "SHA-256",
    new TextEncoder().encode(canonicalText([context.mcpReq.method, target.calledAs, target.input])),
  );
  return btoa(String.fromCharCode(...new Uint8Array(hash)));
}

/** A form without fields: accepting it approves the call. `method` is `tools/call`, `resources/read` or `prompts/get`. */
function formFor({ name, args }: PendingApproval, method: string): ElicitRequestFormParams {
  const message = showControls(
    `Allow the ${method.replace(/s\/.*/, "")} ${JSON.stringify(name)} to run?\n\n${JSON.stringify(args, null, 2)}`,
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
  request: CallRequest,
  attempt: Attempt,
): Promise<ToolResult> {
  const { mcpReq } = request.context;
  // The SDK has checked the signature, the expiry and the caller.
  const question = mcpReq.requestState<Question>();
  const approval = decisionIn(mcpReq.inputResponses?.[INPUT_KEY]);
  if (!question || !approval || question.request !== (await hashOf(request)))
    return runRequest(request, attempt);
  if (!(await approvals.claim(question.id)))
    return denied(request.target.calledAs, "this answer was already used, so the call may have run before.");
  return runRequest(request, { ...attempt, id: question.id, answer: { ...question.pending, approval } });
}

/**
 * Runs a call, and asks the client's user if it is left pending. A legacy HTTP client is asked within this request.
 * Any other gets an `input_required` result, which the SDK turns into an elicitation for a legacy stdio client.
 */
export async function callAskingUser(
  approvals: Approvals,
  request: CallRequest,
  signal: AbortSignal,
): Promise<ToolResult | InputRequiredResult> {
  const { server, context, caller, policy, target } = request;
  const attempt: Attempt = { signal, approve: policy.approve ? undefined : () => "later" };
  let result = await runWithAnswer(approvals, request, attempt);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const pending = result.ok ? undefined : result.error.pending;
    if (!pending) return result;
    const params = formFor(pending, context.mcpReq.method);
    if (params.message.length > MAX_QUESTION_CHARS)
      return denied(
        target.calledAs,
        "it needs approval, and its arguments are too large to show to the user.",
      );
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
      return denied(target.calledAs, "it needs approval, and this client cannot ask its user.");
    const question = { params, callerId: approvals.callerId(caller), signal };
    const approval = decisionIn(await approvals.legacy.ask(server, context, question));
    if (!approval) return denied(target.calledAs, "the user gave no answer.");
    result = await runRequest(request, { ...attempt, id, answer: { ...pending, approval } });
  }
  return result;
}
