import { isObject } from "../../json/json.js";
import { jsonOrText } from "../json-or-text.js";
import { FALLBACK_KEY } from "../output-schema.js";

/** Whether `whole` has every value of `part`, at the same place. */
function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(part))
    return Array.isArray(whole) && part.every((item, index) => contains(whole[index], item));
  if (!isObject(part)) return whole === part;
  return isObject(whole) && Object.entries(part).every(([key, value]) => contains(whole[key], value));
}

/** Whether a result's text blocks already say all that its structured content says. */
export function isShownInText(structured: unknown, texts: readonly string[]): boolean {
  if (isObject(structured) && FALLBACK_KEY in structured)
    return texts.includes(String(structured[FALLBACK_KEY]));
  const values = texts.map(jsonOrText);
  // Python servers send a list as one block for each item.
  if ([...texts, ...values, values].some((shown) => texts.length > 0 && contains(shown, structured)))
    return true;
  // Legacy servers wrap a value that is not an object, and others wrap their text.
  const [wrapped, ...others] = isObject(structured) ? Object.entries(structured) : [];
  if (!wrapped || others.length > 0) return false;
  const [key, value] = wrapped;
  return (key === "result" || key === "content") && isShownInText(value, texts);
}
