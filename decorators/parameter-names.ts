/** The start of an ordinary function, method or arrow function, up to its parenthesis. */
const HEAD = /^[\s\p{L}\p{N}_$*]*\(/u;
const TOKEN =
  /\s+|\/\*.*?\*\/|\/\/[^\n]*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\$]|\\.)*`|[\p{L}_$][\p{L}\p{N}_$]*|./suy;

/**
 * The parameter names in a function's own source, by position; a destructured parameter has none. It stops where
 * only a real parser could go on, at a `/` or a template in a default value, so it may miss names but misplaces none.
 */
export function parameterNames(fn: unknown): (string | undefined)[] {
  const source = typeof fn === "function" ? Function.prototype.toString.call(fn) : "";
  const start = HEAD.exec(source)?.[0].length;
  const names: (string | undefined)[] = [];
  if (start === undefined) return names;
  let depth = 0;
  let isAtName = true;
  TOKEN.lastIndex = start;
  for (let token = TOKEN.exec(source)?.[0]; token !== undefined; token = TOKEN.exec(source)?.[0]) {
    if (token === "/" || token === "`" || (token === ")" && depth === 0)) break;
    if (token === "." || /^[\s/]/.test(token)) continue;
    if (isAtName) names.push(/^[\p{L}_$]/u.test(token) ? token : undefined);
    isAtName = token === "," && depth === 0;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
  }
  return names;
}
