import type { Message, ModelRequest } from "../agent/model.js";

/** Makes records of requests that share the messages they have in common, so that a long run's memory stays linear. */
export function requestRecorder(): (request: ModelRequest) => ModelRequest {
  let shared: Message[] = [];
  return ({ messages, ...rest }) => {
    const parting = shared.findIndex((message, index) => message !== messages[index]);
    if (parting >= 0) shared = shared.slice(0, parting);
    for (const message of messages.slice(shared.length)) shared.push(message);
    const [all, { length }] = [shared, messages];
    let own: Message[] | undefined;
    return {
      ...rest,
      get messages(): Message[] {
        return (own ??= all.slice(0, length));
      },
    };
  };
}
