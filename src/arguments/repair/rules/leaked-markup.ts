import { quote } from "../../../json/describe-value.js";
import { findValue } from "../../../json/find-value.js";
import { isObject } from "../../../json/json.js";
import type { SchemaGraph } from "../../../schema/schema-graph.js";
import { Refusal } from "../../refusal.js";

const TAG = /<(\/?)([^<>\s=]{1,60})(?:=|\s+name=)?["']?([^<>"'\s]{0,100})[^<>]{0,100}>/g;
/** The tags in which models write the parameters of a call, with any prefix. */
const PARAMETER = /(?:^|[:|｜])(?:parameter|arg_key|arg_value)$/;
const CALL = /(?:^|[:|｜])(?:invoke|function|function_calls?|tool_calls?)$/;

/**
 * Refuses a string that ends in the model's own call markup and names a missing parameter in it, as in
 * `The gate sags.</body><parameter name="labels">["garden"]`. The server's parser overlooked the end of one
 * argument, so the tool would get markup in that one and nothing for the next. Such arguments may be valid.
 */
export function findLeakedMarkup(graph: SchemaGraph, args: unknown): Refusal | undefined {
  if (!isObject(args)) return undefined;
  const names = graph.possibleKeys(graph.root);
  const missing = names.filter((name) => !Object.hasOwn(args, name));
  if (missing.length === 0) return undefined;
  const found = findValue(args, (value) => typeof value === "string" && leakedName(value, names, missing));
  if (!found) return undefined;
  const message = `the text ends in tool call markup for ${quote(found.result)}; send the call again, with each argument as its own property`;
  return new Refusal(message, found.path);
}

/** The missing parameter that the markup at the end of `text` names. */
function leakedName(text: string, names: readonly string[], missing: readonly string[]): string | undefined {
  /** How often each tag of the text's own XML is open. */
  const depths = new Map<string, number>();
  /** The missing parameter that the current run of markup names. */
  let leaked: string | undefined;
  /** The tag of the parameter whose value is being read. */
  let parameter: string | undefined;
  /** Whether the last tag closed something that the text never opened: the argument itself. */
  let isPastEnd = false;
  let isProse = false;
  let end = 0;
  for (const { 0: whole, 1: slash, 2: tag = "", 3: attribute = "", index } of text.matchAll(TAG)) {
    const before = text.slice(end, index).trim();
    end = index + whole.length;
    if (parameter === undefined && before !== "") [leaked, isPastEnd] = [undefined, false];
    const isParameter = PARAMETER.test(tag);

    if (!slash && (isParameter || (isPastEnd && parameter === undefined && names.includes(tag)))) {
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
      if (!isPastEnd || !(isParameter || CALL.test(tag))) leaked = undefined;
    }
  }
  const endsInMarkup = parameter === undefined ? text.slice(end).trim() === "" : !isProse;
  return endsInMarkup ? leaked : undefined;
}
