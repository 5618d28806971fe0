import { readMessages, withMessages } from "../agent/lazy-messages.js";
import type { Message, ModelRequest } from "../agent/model.js";
import { equalJson } from "../json/json.js";

/** Makes records of requests that share the messages they have in common, so that a long run's memory stays linear. */
export function requestRecorder(): (request: ModelRequest) => ModelRequest {
  let shared: Message[] = [];
  return (request) => {
    const messages = readMessages(request);
    const parting = shared.findIndex((message, index) => !equalJson(message, messages[index]));
    if (parting >= 0) shared = shared.slice(0, parting);
    for (const message of messages.slice(shared.length)) shared.push(message);
    // A spread would read `messages`, and so copy them.
    const others = Object.keys(request).filter((key) => key !== "messages");
    const record = Object.fromEntries(others.map((key) => [key, request[key as keyof ModelRequest]]));
    return withMessages(record as Omit<ModelRequest, "messages">, shared, messages.length);
  };
}
