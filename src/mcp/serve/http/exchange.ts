import type { ToolDefinition } from "../../../call/tool-definition.js";
import { isObject } from "../../../json/json.js";
import { factsOf } from "../../../toolbox/own-box.js";
import { ASKING_PREFIX, isAnswer, supportsForms } from "../approval/legacy-questions.js";
import { entryNamed, findResource, resourcesOf } from "../content/catalog.js";
import { createServer, type Endpoint } from "../create-server.js";
import { findTool, listTools, type ListedTool } from "../list-tools.js";
import type { HttpCaller } from "./identify-caller.js";
import { legacyStream, watchChanges, withAllowedSubscriptions } from "./notifications.js";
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

/** The id to answer a legacy `initialize` with, if later requests of that client must be linked. Nothing is stored. */
function newSessionId({ approvals }: Endpoint, { box }: HttpCaller, body: unknown): string | undefined {
  if (!isObject(body) || body.method !== "initialize" || !isObject(body.params)) return undefined;
  if (approvals?.legacy && supportsForms(body.params.capabilities))
    return ASKING_PREFIX + crypto.randomUUID();
  return resourcesOf(box).length > 0 ? crypto.randomUUID() : undefined;
}

/** The resource or the prompt that a message asks for. */
function contentNamed(
  { box }: HttpCaller,
  { method, params }: Record<string, unknown>,
): ToolDefinition | undefined {
  if (!isObject(params)) return undefined;
  if (method === "prompts/get") return entryNamed(box, "prompt", params.name)?.definition;
  const isAboutResource = method === "resources/read" || method === "resources/subscribe";
  return isAboutResource ? findResource(box, params.uri)?.definition : undefined;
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
  if (asksForLegacyStream(endpoint, request) && (!factsOf(box).isFixed || resourcesOf(box).length > 0))
    return legacyStream(endpoint, caller, request, streams);

  // Only the tools that the request names are registered, so a call costs the same however many tools there are.
  const messages = [body].flat().filter(isObject);
  const called = new Map<string, ListedTool>();
  for (const { method, params } of messages) {
    const name = method === "tools/call" && isObject(params) ? params.name : undefined;
    const tool = typeof name === "string" ? findTool(box, name, options) : undefined;
    if (tool) called.set(tool.wireName, tool);
  }
  if (token) {
    const content = messages.flatMap((message) => contentNamed(caller, message) ?? []);
    const definitions = [...[...called.values()].map((tool) => tool.definition), ...content];
    const challenge = endpoint.oauth?.scopeChallenge(definitions, token);
    if (challenge) return challenge;
  }
  const tools = messages.some(({ method }) => method === "tools/list") ? listTools(box, options) : called;
  const toolsOnly = messages.every(({ method }) => method === "tools/list" || method === "tools/call");

  // Each request gets its own SDK handler and server, so nothing of one caller can reach another.
  const { server } = createServer(endpoint, caller, () => tools, toolsOnly);
  const handler = sdk.createMcpHandler(() => server, {
    bus: {
      publish() {},
      subscribe(listener) {
        const stop = watchChanges(endpoint, caller, listener);
        streams.add(handler.close);
        return () => {
          stop();
          streams.delete(handler.close);
        };
      },
    },
  });
  const parsedBody = await withAllowedSubscriptions(endpoint, caller, body);
  const response = await handler.fetch(request, { parsedBody });
  const session = response.ok && newSessionId(endpoint, caller, body);
  if (session) response.headers.set("mcp-session-id", session);
  return response;
}
