import type { Client, ContentBlock, RequestOptions } from "@modelcontextprotocol/client";
import { MAX_DELAY_MS } from "../../call/abort.js";
import { LLMError } from "../../call/llm-error.js";
import { messageOf } from "../../call/tool-error.js";
import type { McpContent, McpPromptMessage, McpRequestOptions } from "./content-types.js";
import { answeredCode, diagnose, explain, isSessionExpired } from "./explain.js";
import { readBlock } from "./from-call-result.js";
import type { RemoteServer } from "./remote-server.js";
import { SILENCE_MS } from "./send-call.js";

/** Invalid parameters, and the legacy code for a resource that does not exist. */
const BAD_REQUEST = [-32602, -32002];

/** Sends a request that changes nothing, so it is repeated once if its session has expired or its answer was lost. */
async function request<T>(
  server: RemoteServer,
  { signal }: McpRequestOptions = {},
  send: (client: Client, options: RequestOptions & { cacheMode: "bypass" }) => Promise<T>,
): Promise<T> {
  const { timeoutMs = SILENCE_MS, reconnect } = server.options;
  const timeout = Math.min(timeoutMs, MAX_DELAY_MS);
  for (let isLastAttempt = reconnect === false; ; isLastAttempt = true) {
    const connection = await server.connection();
    server.throwIfClosed();
    const { client, link } = connection;
    try {
      return await send(client, { signal, timeout, cacheMode: "bypass" });
    } catch (error) {
      signal?.throwIfAborted();
      if (BAD_REQUEST.includes(answeredCode(error) ?? 0)) throw new LLMError(link.redact(messageOf(error)));
      connection.isExpired ||= isSessionExpired(link, error);
      if (isLastAttempt || !(connection.isExpired || diagnose(link, error).mayHaveRun))
        throw explain(link, error);
    }
  }
}

/** Many servers with resources have no handler for templates. */
function noTemplates(error: unknown): { resourceTemplates: [] } {
  if (answeredCode(error) === -32601) return { resourceTemplates: [] };
  throw error;
}

function toMessage({
  role,
  content,
}: {
  role: "user" | "assistant";
  content: ContentBlock;
}): McpPromptMessage {
  const part = readBlock(content);
  const said = typeof part === "string" ? { text: part } : { text: "", content: [part] };
  return role === "user" ? { role, ...said } : { role, ...said, calls: [] };
}

/** The resources and prompts of a connected server. Nothing is cached. */
export function remoteContent(server: RemoteServer): McpContent {
  return {
    listResources: (given) =>
      request(server, given, async (client, options) => {
        const { resources } = await client.listResources(undefined, options);
        const { resourceTemplates } = await client
          .listResourceTemplates(undefined, options)
          .catch(noTemplates);
        return [
          ...resources.map((resource) => ({ ...resource, isTemplate: false })),
          ...resourceTemplates.map(({ uriTemplate, ...rest }) => ({
            ...rest,
            uri: uriTemplate,
            isTemplate: true,
          })),
        ];
      }),
    readResource: (uri, given) =>
      request(
        server,
        given,
        async (client, options) => (await client.readResource({ uri }, options)).contents,
      ),
    listPrompts: (given) =>
      request(
        server,
        given,
        async (client, options) => (await client.listPrompts(undefined, options)).prompts,
      ),
    getPrompt: (name, args, given) =>
      request(server, given, async (client, options) =>
        (await client.getPrompt({ name, arguments: args }, options)).messages.map(toMessage),
      ),
  };
}
