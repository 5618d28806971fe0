import type { ConnectHttpOptions } from "./options.js";

/** Parses the `url` option. Its errors never quote the URL, which may hold a key. */
export function checkedUrl(url: string | URL): URL {
  const parsed = URL.canParse(String(url)) ? new URL(url) : undefined;
  if (parsed?.protocol !== "http:" && parsed?.protocol !== "https:") {
    throw new TypeError("The url of an MCP server must start with http:// or https://, and be well formed.");
  }
  if (parsed.username || parsed.password) {
    throw new TypeError("The url of an MCP server cannot hold credentials. Send them in headers.");
  }
  return parsed;
}

/** Parses the `headers` option. Its errors never quote a value. */
export function checkedHeaders(given: ConnectHttpOptions["headers"] = {}): Headers {
  const headers = new Headers();
  // A `Headers` or a `Map` has no own entries, and would be sent as no headers at all.
  const entries =
    Symbol.iterator in given ? (given as unknown as Iterable<[string, string]>) : Object.entries(given);
  for (const [name, value] of entries) {
    // The platform's own error would quote the value.
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
      throw new TypeError("A header for the MCP server has an illegal name.");
    if (typeof value !== "string" || /[^\t\x20-\x7e\x80-\xff]/.test(value.trim())) {
      throw new TypeError(`The header ${name} must be one line of Latin-1 text. Is a variable unset?`);
    }
    headers.append(name, value.trim());
  }
  return headers;
}
