// Unicode property classes take milliseconds to compile, so all that is not ASCII counts as a letter.

/** The start of an ordinary function, method or arrow function, up to its parenthesis. */
const HEAD = /^[\s\w$*\x80-\uffff]*\(/;
/** An arrow function whose one parameter has no parentheses. */
const BARE_ARROW = /^(?:async\s+)?([\w$\x80-\uffff]+)\s*=>/;
const TOKEN =
  /\s+|\/\*.*?\*\/|\/\/[^\n]*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\$]|\\.)*`|[\w$\x80-\uffff]+|./sy;

/**
 * The parameter names in a function's own source, by position; a destructured parameter has none. It stops at a `/` or
 * a template in a default value, which only a real parser could skip. So it may miss names, but gives no wrong one.
 */
export function parameterNames(fn: unknown): (string | undefined)[] {
  const source = sourceOf(fn);
  const start = HEAD.exec(source)?.[0].length;
  const names: (string | undefined)[] = [];
  if (start === undefined) return BARE_ARROW.exec(source)?.slice(1) ?? [];
  let depth = 0;
  let isAtName = true;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(source)?.[0]; token !== undefined; token = TOKEN.exec(source)?.[0]) {
    if (token === "/" || token === "`" || (token === ")" && depth === 0)) break;
    if (token === "." || /^[\s/]/.test(token)) continue;
    if (isAtName) names.push(/^[\w$\x80-\uffff]/.test(token) ? token : undefined);
    isAtName = token === "," && depth === 0;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
  }
  return names;
}

/** Whether `fn` was written under this name. Another decorator's wrapper was not, whatever its `name` property says. */
export function isWrittenAs(fn: unknown, name: string): boolean {
  return (
    HEAD.exec(sourceOf(fn))?.[0]
      .split(/[\s*(]+/)
      .includes(name) ?? false
  );
}

function sourceOf(fn: unknown): string {
  return typeof fn === "function" ? Function.prototype.toString.call(fn) : "";
}
