// Reads a query, which may be a few keywords or a whole task.
import { head } from "../json/shorten.js";
import { isPartial, termsOf } from "./terms.js";

const MAX_QUERY_CHARS = 10_000;
/** Each clause costs as much as a search of its own. */
const MAX_CLAUSES = 30;

const WEB_ADDRESS = /https?:\/\/([\w.-]+)[!-~]*/g;
/** It needs an extension, so that a route such as `/orders/refund` keeps its words. */
const FILE_PATH = /(?<![\w/\\.-])(?:~|\.{1,2}|[A-Z]:)?(?:[/\\][\w.-]+){2,}\.(\w+)/g;
const CLAUSE_END = /[.,;?!:]\s|[，。；？！、\n]|\b(?:and|then|also)\b|然后|并且|以及/;

/** The terms of a query. */
export interface Query {
  readonly terms: ReadonlySet<string>;
  /** The terms of each clause of two words or more, which may each ask for another tool. None if there is only one. */
  readonly clauses: readonly ReadonlySet<string>[];
}

/** Splits a query into terms and clauses. */
export function parseQuery(query: string): Query {
  // Folder names match tools only by chance. What counts is the site, or the kind of file.
  const parts = head(query, MAX_QUERY_CHARS)
    .replace(WEB_ADDRESS, " url $1 ")
    .replace(FILE_PATH, " file $1")
    .split(CLAUSE_END)
    .map(termsOf)
    .filter((terms) => terms.length > 0);
  const clauses = parts.filter((terms) => terms.filter((term) => !isPartial(term)).length > 1);
  return {
    terms: new Set(parts.flat()),
    clauses: parts.length > 1 ? clauses.slice(0, MAX_CLAUSES).map((terms) => new Set(terms)) : [],
  };
}
