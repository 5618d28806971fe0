import { isObject } from "../../../json/json.js";
import { factsOf } from "../../../toolbox/own-box.js";
import { isAnswer } from "../approval/legacy-questions.js";
import { createServer, type Endpoint } from "../create-server.js";
import { findTool, listTools, type ListedTool } from "../list-tools.js";
import { changeStream } from "./change-stream.js";
import type { HttpCaller } from "./identify-caller.js";
import type { ResourceServer } from "./oauth.js";
import { refusal } from "./refusal.js";

/** What all the requests of one HTTP endpoint share. */
export interface HttpEndpoint extends Endpoint {
  readonly oauth: ResourceServer | undefined;
  /** The functions that end the open notification streams. */
  readonly streams: Set<() => unknown>;
}

function asksForLegacyStream({ sdk }: Endpoint, { method, headers }: Request): boolean {
  return (
    method === "GET" &&
    sdk.SUPPORTED_PROTOCOL_VERSIONS.includes(headers.get("mcp-protocol-version") ?? "") &&
    (headers.get("accept") ?? "").includes("text/event-stream")
  );
}

/** Hands a legacy client's answer to the call that waits for it. */
function receiveAnswer(endpoint: HttpEndpoint, caller: HttpCaller, answer: { id: string }): Response {
  const { approvals } = endpoint;
  if (approvals?.legacy?.receive(answer, approvals.callerId(caller)))
    return new Response(null, { status: 202 });
  return refusal(400, "No call waits for this answer. It expired, or another instance or caller has it.");
}

/** Answers one request of an authenticated caller. */
export async function exchange(
  endpoint: HttpEndpoint,
  caller: HttpCaller,
  request: Request,
  body: unknown,
): Promise<Response> {
  const { sdk, options, streams } = endpoint;
  const { box, token } = caller;
  if (isAnswer(body)) return receiveAnswer(endpoint, caller, body);
  if (endpoint.running.isDraining) return refusal(503, "The server is closed", { "retry-after": "1" });
  if (asksForLegacyStream(endpoint, request) && !factsOf(box).isFixed)
    return changeStream(box, request.signal, streams);

  // Only the tools that the request names are registered, so a call costs the same however many tools there are.
  const messages = [body].flat().filter(isObject);
  const called = new Map<string, ListedTool>();
  for (const { method, params } of messages) {
    const name = method === "tools/call" && isObject(params) ? params.name : undefined;
    const tool = typeof name === "string" ? findTool(box, name, options) : undefined;
    if (tool) called.set(tool.wireName, tool);
  }
  const definitions = [...called.values()].map((tool) => tool.definition);
  const challenge = token && endpoint.oauth?.scopeChallenge(definitions, token);
  if (challenge) return challenge;
  const tools = messages.some(({ method }) => method === "tools/list") ? listTools(box, options) : called;

  // Each request gets its own SDK handler and server, so nothing of one caller can reach another.
  const { server } = createServer(endpoint, caller, () => tools);
  const handler = sdk.createMcpHandler(() => server, {
    bus: {
      publish() {},
      subscribe(listener) {
        const unsubscribe = box.onChange?.(() => listener({ kind: "tools_list_changed" }));
        streams.add(handler.close);
        return () => {
          unsubscribe?.();
          streams.delete(handler.close);
        };
      },
    },
  });
  const response = await handler.fetch(request, { parsedBody: body });
  endpoint.approvals?.legacy?.markSession(body, response);
  return response;
}
