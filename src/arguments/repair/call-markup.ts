// Tells a model's own call markup at the end of a string from XML that the string is meant to hold.
import type { Path } from "../issue.js";

/** The property names that a schema declares, and those of them that the model did not send. */
export interface Names {
  readonly declared: readonly string[];
  readonly missing: readonly string[];
}

/** The lookahead settles whether there is a tag, so that the rest never backtracks. */
const TAG = /<(?=[^<>]{1,260}>)(\/?)([^<>\s=]{1,60})(?:=|\s+name=)?["']?([^<>"'\s]{0,100})[^<>]*>/g;
/** The tags in which models write the parameters of a call, with any prefix. */
const PARAMETER = /(?:^|[:|｜])(?:parameter|arg_key|arg_value)$/;
const CALL = /(?:^|[:|｜])(?:invoke|function|function_calls?|tool_calls?)$/;
/** Gemma has no tags, but a quote token of its own around each string. */
const GEMMA_PARAMETER = /<\|"\|>\s*,\s*([\w-]{1,100})\s*:/;

/** A quick test that every text with call markup passes. */
export function mayHoldMarkup(value: unknown): boolean {
  return typeof value === "string" && /<(?:\/|\|"|[^<>\s]{0,50}(?:parameter|arg_key))/.test(value);
}

/** The missing parameter that the markup at the end of `text` names. `path` is where the text is in the arguments. */
export function leakedName(
  text: string,
  { declared: names, missing }: Names,
  path: Path,
): string | undefined {
  const [, afterQuote = ""] = GEMMA_PARAMETER.exec(text) ?? [];
  if (missing.includes(afterQuote) && !text.includes("call:")) return afterQuote;
  /** How often each tag of the text's own XML is open. */
  const depths = new Map<string, number>();
  /** The missing parameter that the current run of markup names. */
  let leaked: string | undefined;
  /** The tag of the parameter whose value is being read. */
  let parameter: string | undefined;
  /** Whether the last tag closed something that the text never opened: the argument itself. */
  let isPastEnd = false;
  let wasPastEnd = false;
  /** Whether that tag is one that ends this argument. After any other, `<title>` is the text's own XML. */
  let isOwnEnd = false;
  let isProse = false;
  let end = 0;
  for (const { 0: whole, 1: slash, 2: tag = "", 3: attribute = "", index } of text.matchAll(TAG)) {
    // Models close a parameter with a tag of its own, so `<parameter name="x"/>` is the text's XML.
    if (whole.endsWith("/>")) continue;
    const before = text.slice(end, index).trim();
    end = index + whole.length;
    if (parameter === undefined && before !== "") [leaked, isPastEnd] = [undefined, false];
    const isParameter = PARAMETER.test(tag);

    if (
      !slash &&
      (isParameter || (isPastEnd && isOwnEnd && parameter === undefined && names.includes(tag)))
    ) {
      // A value follows its tag at once. A space or punctuation shows a sentence about markup.
      isProse = !leaked && !isPastEnd && /^[ `'.,;:)]?$/.test(text.charAt(end));
      const name = isParameter ? attribute : tag;
      if (missing.includes(name)) leaked ??= name;
      parameter = tag;
    } else if (parameter !== undefined) {
      // Other tags belong to the parameter's value.
      if (!slash || (tag !== parameter && !names.includes(tag))) continue;
      if (tag === "arg_key" && missing.includes(before)) leaked ??= before;
      [parameter, isProse] = [undefined, false];
    } else {
      const depth = (depths.get(tag) ?? 0) + (slash ? -1 : 1);
      depths.set(tag, Math.max(depth, 0));
      isPastEnd = depth < 0;
      wasPastEnd ||= isPastEnd;
      isOwnEnd = isParameter || path.includes(tag);
      if (!isPastEnd || !(isParameter || CALL.test(tag))) leaked = undefined;
    }
  }
  if (parameter !== undefined) return isProse ? undefined : leaked;
  // Whole elements that are all of the text, or inside its first element, are a fragment of an XML file.
  const [, firstTag = ""] = /^\s*<([^<>\s=]+)[\s>]/.exec(text) ?? [];
  const isFragment = !wasPastEnd && (firstTag === "parameter" || Boolean(depths.get(firstTag)));
  return isFragment || text.slice(end).trim() !== "" ? undefined : leaked;
}
