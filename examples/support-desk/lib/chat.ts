import type { InferUITools, UIDataTypes, UIMessage } from "ai";
import { toAISDKTools } from "toolcrib/ai-sdk";
import { change, rows } from "./db";
import { Desk } from "./desk";
import type { User } from "./session";

export const tools = toAISDKTools(new Desk(), {
  // A call that needs approval becomes a card on the page.
  approve: () => "later",
  // Used approvals are kept in the database, so a card outlasts a restart and still runs only once.
  claim: (id) => change("insert or ignore into usedApprovals values (?)", id),
});

/** A message whose tool parts are typed from the methods of `Desk`. */
export type DeskMessage = UIMessage<unknown, UIDataTypes, InferUITools<typeof tools>>;

/** What the AI SDK signs its approval requests with. */
export function approvalSecret(): string {
  return rows<{ value: string }>("select value from secrets where name = 'approvals'")[0].value;
}

export function loadChat(user: User): DeskMessage[] {
  const [chat] = rows<{ messages: string }>("select messages from chats where userId = ?", user.id);
  return chat ? JSON.parse(chat.messages) : [];
}

export function saveChat(user: User, messages: DeskMessage[]): void {
  change("insert or replace into chats values (?, ?)", user.id, JSON.stringify(messages));
}
