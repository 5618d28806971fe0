import { isObject } from "../../../json/json.js";

/** Clients write these keys in camel case, snake case or with hyphens. A bare `tools` is GitHub Copilot's. */
const INCLUDES = /^(?:included?|allow(?:ed)?|enabled)?[-_]?tools$/i;
const EXCLUDES = /^(?:excluded?|disabled|disallowed|blocked|denied)[-_]?tools$/i;
/** Lists of tools that run without a question. They narrow nothing. */
const APPROVALS = /approv|alwaysAllow|trust/i;

/** Whether `name` fits a pattern in which `*` stands for any text. */
function fits(name: string, pattern: string): boolean {
  const parts = pattern.split("*").map((part) => part.replace(/[^\w]/g, "\\$&"));
  return new RegExp(`^${parts.join(".*")}$`).test(name);
}

/**
 * Gives the test of whether an entry's lists allow a tool. `list` reads one of them. It throws for a list of tools
 * that it cannot follow, because ignoring that would offer what the file's author has ruled out.
 */
export function toolFilter(
  entry: Record<string, unknown>,
  list: (key: string) => string[] | undefined,
): (tool: string) => boolean {
  const included: string[][] = [];
  const excluded: string[] = [];
  for (const [key, value] of Object.entries(entry)) {
    // A manifest describes its tools under this key.
    const isCatalog = key === "tools" && Array.isArray(value) && value.some(isObject);
    if (value === null || value === undefined || isCatalog) continue;
    if (INCLUDES.test(key)) included.push(list(key) ?? []);
    else if (EXCLUDES.test(key)) excluded.push(...(list(key) ?? []));
    else if (/tool/i.test(key) && typeof value === "object" && !APPROVALS.test(key))
      throw new TypeError(
        `"${key}" is not supported. List the tools under "includeTools" or "excludeTools".`,
      );
  }
  return (tool) =>
    included.every((patterns) => patterns.some((pattern) => fits(tool, pattern))) &&
    !excluded.some((pattern) => fits(tool, pattern));
}
