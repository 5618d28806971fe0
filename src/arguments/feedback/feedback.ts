import type { Issue, Path } from "../issue.js";
import { quote } from "../../json/describe-value.js";
import { head, shorten } from "../../json/shorten.js";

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

/** A path as code would write it: `items[0].name`. The middle of a long one is left out. */
export function pathText(path: Path): string {
  let text = "";
  for (const key of path) {
    if (typeof key === "number") text += `[${key}]`;
    else if (/^[\p{L}_$][\p{L}\p{N}_$-]{0,59}$/u.test(key)) text += text ? `.${key}` : key;
    else text += `[${quote(key)}]`;
  }
  return text.length > 240 ? `${head(text, 100)}…${text.slice(-130).replace(/^[\udc00-\udfff]/, "")}` : text;
}
