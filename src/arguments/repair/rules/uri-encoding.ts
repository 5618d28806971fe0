import { repaired } from "../outcome.js";
import type { ValueRule } from "../rule.js";

const FORMATS = ["uri", "uri-reference", "url"];
/** A host is written in punycode, not in percent escapes. Invisible characters and spaces are no part of an address. */
const NOT_ENCODABLE = /^(?:[a-zA-Z][a-zA-Z\d+.-]*:)?\/\/[^/?#]*?\P{ASCII}|[\p{C}\p{Z}]/u;
/** Encoding makes a text up to nine times as long. */
const MAX_LENGTH = 65_536;

/** Letters outside ASCII in a URI's path, query or fragment, which are percent-encoded as a browser would. */
export const uriEncoding: ValueRule = (value, schema, { graph }) => {
  if (
    typeof value !== "string" ||
    !graph.reachable(schema).some(({ format = "" }) => FORMATS.includes(format))
  )
    return [];
  if (value.length > MAX_LENGTH || NOT_ENCODABLE.test(value)) return [];
  const encoded = value.replace(/[\u0080-\uffff]+/g, encodeURIComponent);
  return encoded === value
    ? []
    : [repaired("uri-encoding", "percent-encoded the characters outside ASCII", encoded)];
};
