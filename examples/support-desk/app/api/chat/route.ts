import { convertToModelMessages, generateId, isStepCount, safeValidateUIMessages, streamText } from "ai";
import { repairToolCall, sharedContext } from "toolcrib/ai-sdk";
import { approvalSecret, saveChat, tools, type DeskMessage } from "../../../lib/chat";
import { model } from "../../../lib/model";
import { currentUser } from "../../../lib/session";

export async function POST(request: Request): Promise<Response> {
  const user = await currentUser();
  if (!user) return new Response("Sign in first.", { status: 401 });
  const body = await request.json().catch(() => undefined);
  const chat = await safeValidateUIMessages<DeskMessage>({ messages: body?.messages });
  if (!chat.success) return new Response("The request must hold the chat's messages.", { status: 400 });

  const result = streamText({
    model,
    instructions: `You are the support desk of a tea shop. The customer is ${user.name}.`,
    messages: await convertToModelMessages(chat.data, { tools, ignoreIncompleteToolCalls: true }),
    tools,
    // Fills each `user: Injected<User>`. The model cannot.
    ...sharedContext(tools, { user }),
    repairToolCall,
    experimental_toolApprovalSecret: approvalSecret(),
    stopWhen: isStepCount(5),
    abortSignal: request.signal,
  });
  return result.toUIMessageStreamResponse({
    originalMessages: chat.data,
    generateMessageId: generateId,
    onFinish: ({ messages }) => saveChat(user, messages),
  });
}
