// Under `useChat` the messages come from the browser, so an approval in them proves nothing by itself. It counts only
// for a call that this process saw the model make, for the same caller, or, where instances share their claims, one that
// the SDK has signed.
import type { ModelMessage, ToolApprovalRequest } from "ai";
import { claimApproval, type Claim } from "../../call/claim.js";
import { ToolError } from "../../call/tool-error.js";
import { canonicalText } from "../../json/json.js";

/** How many calls that have not run a process remembers. The oldest is forgotten first. */
const MAX_OPEN_CALLS = 100_000;
const MAX_EQUAL_CALLS = 1000;
/** On the global object, since a server makes its tools for each request, and Next.js loads a module for each route. */
const OPEN_CALLS = /* @__PURE__ */ Symbol.for("toolcrib.openCalls");

const USED = "This approval has been used already, so the call did not run again.";
const UNKNOWN =
  "The call did not run: this server did not ask for an approval of these arguments. They were edited, or it has restarted. " +
  "(A server with several instances needs the `claim` option of toAISDKTools.)";
const OTHER_CALLER =
  "The call did not run: its approval was asked of another caller. " +
  "(If the context differs between one user's requests, set the `callerId` option of toAISDKTools.)";
const UNSIGNED =
  "The call did not run: its approval is not signed. (With `claim`, set the AI SDK's `experimental_toolApprovalSecret` too.)";

/** One call as the model made it. */
export interface SeenCall {
  readonly toolName: string;
  readonly toolCallId: string;
  readonly input: unknown;
}

/** The request for this call, if the messages end with a person's approval of it. */
export function approvedRequestIn(
  messages: readonly ModelMessage[],
  toolCallId: string,
): ToolApprovalRequest | undefined {
  const last = messages.at(-1);
  if (last?.role !== "tool") return undefined;
  const request = messages
    .flatMap((message) =>
      message.role === "assistant" && Array.isArray(message.content) ? message.content : [],
    )
    .filter((part) => part.type === "tool-approval-request")
    .findLast((part) => part.toolCallId === toolCallId);
  const isApproved = last.content.some(
    (part) =>
      part.type === "tool-approval-response" && part.approvalId === request?.approvalId && part.approved,
  );
  const hasRun = last.content.some((part) => part.type === "tool-result" && part.toolCallId === toolCallId);
  return isApproved && !hasRun ? request : undefined;
}

/** Lets one approval run this call. Any call may be held for one, since the SDK's `toolApproval` does not tell the tool. */
export async function openCall(call: SeenCall, caller: string): Promise<void> {
  const [key, who] = await Promise.all([digestOf(call), digestOf(caller)]);
  const open = openCalls();
  // Some providers use one id for all calls.
  open.set(key, [...(open.get(key) ?? []), who].slice(-MAX_EQUAL_CALLS));
  if (open.size > MAX_OPEN_CALLS) open.delete(open.keys().next().value as string);
}

/** Ends what `openCall` began. Gives `false` if the call is not open. */
export async function closeCall(call: SeenCall, caller: string): Promise<boolean> {
  const [key, who] = await Promise.all([digestOf(call), digestOf(caller)]);
  const callers = openCalls().get(key) ?? [];
  if (!callers.includes(who)) return false;
  callers.splice(callers.indexOf(who), 1);
  if (callers.length === 0) openCalls().delete(key);
  return true;
}

/** Takes the one use of an approval, and gives the call's unique id. Throws a `ToolError` if the call may not run. */
export async function useApproval(
  call: SeenCall,
  caller: string,
  request: ToolApprovalRequest,
  claim: Claim | undefined,
): Promise<string> {
  // The SDK has checked the signature. Without its secret no honest request has one, so that cannot go unnoticed.
  if (claim && !request.signature) throw new ToolError("denied", UNSIGNED);
  // Before the claim, so that another caller cannot use the approval up.
  const [key, who] = await Promise.all([digestOf(call), digestOf(caller)]);
  if (openCalls().get(key)?.includes(who) === false) throw new ToolError("denied", OTHER_CALLER);
  const id = await digestOf([request.approvalId, call]);
  if (!(await claimApproval(id, claim))) throw new ToolError("denied", USED);
  if (!(await closeCall(call, caller)) && !claim) throw new ToolError("denied", UNKNOWN);
  return id;
}

/** The callers of each open call, both as digests. */
function openCalls(): Map<string, string[]> {
  return ((globalThis as { [OPEN_CALLS]?: Map<string, string[]> })[OPEN_CALLS] ??= new Map());
}

async function digestOf(value: unknown): Promise<string> {
  const bytes = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(canonicalText(value)));
  return Array.from(new Uint8Array(bytes, 0, 16), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
