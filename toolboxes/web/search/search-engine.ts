import type { JsonResponse } from "../../shared/get-json.js";

/** One page that a search found. */
export interface SearchResult {
  title: string;
  url: string;
  /** An excerpt in plain text. It may be empty. */
  snippet: string;
}

/** A result as a service sent it: its text may hold HTML. */
export interface RawResult extends SearchResult {
  /** True for a direct answer, which is useful even if it links to no web page. */
  urlIsOptional?: boolean;
}

/** What differs from one search service to another. */
export interface SearchEngine {
  /** What messages call the service. */
  service: string;
  endpoint: URL;
  headers: Record<string, string>;
  /** The API key, which is masked if a result echoes it. */
  secret?: string;
  /** The URL parameters of a search. */
  query(text: string, count: number): Record<string, string>;
  /** The results as they were sent, or an `LLMError` that quotes nothing from the answer. */
  read(answer: JsonResponse): RawResult[];
}
