// The part of RFC 6570 that can be matched in one pass: `{name}`, `{+name}`, and `{?a,b}` at the end. The SDK's matcher
// does not decode values, demands every query variable in order, and backtracks.

/** A longer URI matches no template. */
export const MAX_URI_CHARS = 8192;

interface PathVariable {
  readonly name: string;
  /** Whether its value may have several segments, as that of `{+path}` may. */
  readonly isPath: boolean;
  /** The literal text that follows it. */
  readonly after: string;
}

/** A resource's URI, taken apart. A fixed one has only `start`. */
export interface UriTemplate {
  readonly start: string;
  readonly path: readonly PathVariable[];
  readonly query: readonly string[];
}

/** Takes a URI or a template apart. Throws a `TypeError` whose message follows "the URI". */
export function parseUriTemplate(uri: string): UriTemplate {
  const [, beforeQuery = uri, names] = /^(.*)\{\?([\w$]+(?:,[\w$]+)*)\}$/s.exec(uri) ?? [];
  const [start = "", ...rest] = beforeQuery.split(/\{(\+?[\w$]+)\}/);
  const path = rest.flatMap((name, at) =>
    at % 2 === 0
      ? [{ name: name.replace("+", ""), isPath: name.startsWith("+"), after: rest[at + 1] ?? "" }]
      : [],
  );
  const literals = start + path.map(({ after }) => after).join("");
  if (!/^[a-z][a-z\d+.-]*:/i.test(start)) throw new TypeError("has no scheme, such as shop://");
  if (/[{}]/.test(literals) || (path.length > 0 || names ? /[\s?#]/ : /\s/).test(literals))
    throw new TypeError("may hold no space, and a template only {name}, {+path}, and {?a,b} at its end");
  if (path.slice(0, -1).some(({ after }) => after === ""))
    throw new TypeError("has two variables with nothing between them");
  return { start, path, query: names?.split(",") ?? [] };
}

/** The names of a template's variables. A fixed URI has none. */
export function variablesOf({ path, query }: UriTemplate): string[] {
  return [...path.map(({ name }) => name), ...query];
}

/** The decoded value of each variable, if `uri` fits the template. */
export function matchUri({ start, path, query }: UriTemplate, uri: string): Map<string, string> | undefined {
  if (path.length + query.length === 0) return uri === start ? new Map() : undefined;
  if (uri.length > MAX_URI_CHARS || !uri.startsWith(start) || uri.includes("#")) return undefined;
  const [, whole = "", search = ""] = /^([^?]*)\??(.*)$/s.exec(uri.slice(start.length)) ?? [];
  const texts = splitPath(path, whole);
  if (!texts) return undefined;
  const values = new Map<string, string>();
  for (const [index, { name, isPath }] of path.entries()) {
    const text = texts[index] ?? "";
    const value = (isPath || !text.includes("/")) && decoded(text);
    // A method may well join the value to a folder or a URL.
    if (!value || value.split(/[/\\]/).includes("..") || value.includes("\0")) return undefined;
    values.set(name, value);
  }
  for (const [name, value] of new URLSearchParams(search)) {
    if (!query.includes(name) || values.has(name)) return undefined;
    values.set(name, value);
  }
  return values;
}

/** The text of each variable. One is greedy: the first `{+path}`, or else the first, as `{name}.{ext}` needs. */
function splitPath(path: readonly PathVariable[], whole: string): string[] | undefined {
  const end = path.at(-1)?.after;
  if (end === undefined) return whole === "" ? [] : undefined;
  if (!whole.endsWith(end)) return undefined;
  const greedy = Math.max(
    path.findIndex(({ isPath }) => isPath),
    0,
  );
  const [left, right]: [string[], string[]] = [[], []];
  let rest = whole.slice(0, whole.length - end.length);
  for (const { after } of path.slice(0, greedy)) {
    const at = rest.indexOf(after);
    if (at < 0) return undefined;
    left.push(rest.slice(0, at));
    rest = rest.slice(at + after.length);
  }
  for (const { after } of path.slice(greedy, -1).reverse()) {
    const at = rest.lastIndexOf(after);
    if (at < 0) return undefined;
    right.unshift(rest.slice(at + after.length));
    rest = rest.slice(0, at);
  }
  return [...left, rest, ...right];
}

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}
