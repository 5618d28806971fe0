import { LLMError } from "toolcrib";
import { field, textField } from "../../shared/field.js";
import { unexpectedAnswer, type JsonAnswer } from "../../shared/get-json.js";
import type { SearchEngine } from "./search-engine.js";

const service = "SearXNG";

/** A SearXNG server. It has no parameter for the number of results. */
export function searxng(endpoint: URL): SearchEngine {
  return {
    service,
    endpoint,
    headers: {},
    query: (text) => ({ q: text, format: "json" }),
    read(answer) {
      const results = field(answer.body, "results");
      if (answer.status !== 200 || !Array.isArray(results)) throw failure(answer);
      const unresponsive = field(answer.body, "unresponsive_engines");
      if (results.length === 0 && Array.isArray(unresponsive) && unresponsive.length > 0) {
        throw new LLMError(
          `${service} gave no results, but ${unresponsive.length} of its engines did not answer. Try other words, or try again later.`,
        );
      }
      return results.map((result) => ({
        title: textField(result, "title"),
        url: textField(result, "url"),
        snippet: textField(result, "content"),
      }));
    },
  };
}

function failure(answer: JsonAnswer): LLMError {
  if (answer.status === 403) {
    return new LLMError(
      `${service} refused the request (HTTP 403). Do not retry; tell the user to add "json" to search.formats in its settings.yml.`,
    );
  }
  if (answer.status >= 300 && answer.status < 400) {
    return new LLMError(
      `${service} sent a redirect instead of results. Remove any "!!" shortcut from the query; if there is none, tell the user to check the server's URL.`,
    );
  }
  return unexpectedAnswer(service, answer);
}
