"use client";
import { useChat } from "@ai-sdk/react";
import { lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";
import { useEffect, useRef, useState } from "react";
import type { DeskMessage } from "../lib/chat";
import { Part } from "./part";

const SUGGESTIONS = ["Show my orders", "Where is A-1002?", "Refund $20 on A-1001, it came damaged"];

export function Chat({ stored }: { stored: DeskMessage[] }) {
  const { messages, sendMessage, addToolApprovalResponse, status, error } = useChat<DeskMessage>({
    messages: stored,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  const [draft, setDraft] = useState("");
  const end = useRef<HTMLDivElement>(null);
  useEffect(() => void end.current?.scrollIntoView(), [messages]);

  const isAnswering = status === "submitted" || status === "streaming";
  const hasOpenCard = messages
    .at(-1)
    ?.parts.some((part) => "state" in part && part.state === "approval-requested");
  const canSend = !isAnswering && !hasOpenCard;

  function send(text: string) {
    if (!canSend || !text.trim()) return;
    setDraft("");
    void sendMessage({ text });
  }

  return (
    <>
      <main role="log" aria-busy={isAnswering}>
        {messages.length === 0 && (
          <div className="welcome">
            <h2>How can we help?</h2>
            <p>Ask about your orders, a parcel or a refund.</p>
          </div>
        )}
        {messages.map(({ id, role, parts }) => (
          <article key={id} className={role}>
            {parts.map((part, index) => (
              <Part key={index} part={part} onAnswer={addToolApprovalResponse} />
            ))}
          </article>
        ))}
        {error && (
          <p className="card problem" role="alert">
            Something went wrong. Reload the page, and try again.
          </p>
        )}
        <div ref={end} />
      </main>
      <footer>
        <div className="buttons">
          {SUGGESTIONS.map((text) => (
            <button key={text} className="chip" disabled={!canSend} onClick={() => send(text)}>
              {text}
            </button>
          ))}
        </div>
        <form
          onSubmit={(event) => {
            event.preventDefault();
            send(draft);
          }}
        >
          <input
            aria-label="Message"
            placeholder={hasOpenCard ? "Answer the card above first" : "Write a message"}
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
          />
          <button className="primary" disabled={!canSend}>
            Send
          </button>
        </form>
      </footer>
    </>
  );
}
