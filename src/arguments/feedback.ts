import type { Issue } from "./issue.js";
import { pathText, shorten } from "./preview.js";

const MAX_FEEDBACK = 2000;
const MAX_MESSAGE = 1400;
const MORE = "\n- … and more problems; mend these first";

/** The text that a model reads about its mistakes, and the issues that had room in it. */
export function feedback(heading: string, all: readonly Issue[]): { text: string; issues: Issue[] } {
  const issues: Issue[] = [];
  let text = heading;
  for (const { path, message: whole } of all) {
    const message = shorten(whole, MAX_MESSAGE);
    const line = `\n- ${path.length > 0 ? `${pathText(path)}: ` : ""}${message}`;
    if (text.length + line.length > MAX_FEEDBACK - MORE.length) return { text: text + MORE, issues };
    text += line;
    issues.push({ path, message });
  }
  return { text, issues };
}
