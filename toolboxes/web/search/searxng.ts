import { LLMError } from "toolcrib";
import { field, listField, textField } from "../../shared/field.js";
import { unexpectedResponse, type JsonResponse } from "../../shared/get-json.js";
import type { SearchEngine } from "./search-engine.js";
import { readAnswers, readInfoboxes } from "./searxng-extras.js";

const service = "SearXNG";

/** A SearXNG server. It has no parameter for the number of results. */
export function searxng(endpoint: URL): SearchEngine {
  return {
    service,
    endpoint,
    headers: {},
    query: (text) => ({ q: text, format: "json" }),
    read(answer) {
      const { body } = answer;
      if (answer.status !== 200 || !Array.isArray(field(body, "results"))) throw failure(answer);
      const pages = listField(body, "results").map((result) => ({
        title: textField(result, "title"),
        url: textField(result, "url"),
        snippet: textField(result, "content"),
      }));
      const results = [...readAnswers(body), ...readInfoboxes(body), ...pages];
      const unresponsive = listField(body, "unresponsive_engines");
      if (results.length === 0 && unresponsive.length > 0) {
        throw new LLMError(
          `${service} gave no results, but ${unresponsive.length} of its engines did not answer. Try other words, or try again later.`,
        );
      }
      return results;
    },
  };
}

function failure(answer: JsonResponse): LLMError {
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
  return unexpectedResponse(service, answer);
}
