import { LLMError } from "toolcrib";
import { field, textField } from "../../shared/field.js";
import { unexpectedResponse, type JsonResponse } from "../../shared/get-json.js";
import type { SearchEngine } from "./search-engine.js";

const service = "Brave Search";

/** The Brave Search API. */
export function brave(endpoint: URL, apiKey: string): SearchEngine {
  return {
    service,
    endpoint,
    headers: { "x-subscription-token": apiKey },
    secret: apiKey,
    query(text, count) {
      if (text.length > 400 || text.split(/\s+/).length > 50) {
        throw new LLMError("The query is too long. Use at most 400 characters and 50 words.");
      }
      return { q: text, count: String(count), result_filter: "web", text_decorations: "false" };
    },
    read(answer) {
      if (answer.status !== 200) throw failure(answer);
      const { body } = answer;
      // An answer without results has no `web` at all.
      const isSearch = field(body, "type") === "search" || field(body, "query") !== undefined;
      const results = field(body, "web", "results") ?? (isSearch ? [] : undefined);
      if (!Array.isArray(results)) throw failure(answer);
      return results.map((result) => ({
        title: textField(result, "title"),
        url: textField(result, "url"),
        snippet: textField(result, "description"),
      }));
    },
  };
}

function failure(answer: JsonResponse): LLMError {
  const { status } = answer;
  // A bad key and a bad query share the status 422.
  const code = textField(answer.body, "error", "code");
  if (code === "SUBSCRIPTION_TOKEN_INVALID" || status === 401 || status === 403) {
    return new LLMError(
      `${service} rejected the API key as invalid (HTTP ${status}). Do not retry; tell the user to check the key.`,
    );
  }
  if (code === "VALIDATION") return new LLMError(`${service} did not accept the query. Try a simpler one.`);
  return unexpectedResponse(service, answer);
}
