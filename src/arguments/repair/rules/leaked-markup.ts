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
  const opened = new Set<string>();
  let leaked: string | undefined;
  /** The tag of the parameter whose value is being read. */
  let inside: string | undefined;
  /** Whether only markup has come since a closing tag that has no opening one: the end of the real argument. */
  let isPastEnd = false;
  let mayBeProse = false;
  let end = 0;
  for (const { 0: whole, 1: slash, 2: tag = "", 3: attribute = "", index } of text.matchAll(TAG)) {
    const between = text.slice(end, index);
    end = index + whole.length;
    if (inside === undefined && between.trim() !== "") [leaked, isPastEnd] = [undefined, false];
    if (!slash && (PARAMETER.test(tag) || (isPastEnd && inside === undefined && names.includes(tag)))) {
      // An opening tag in the middle of a line is prose about markup, unless it is closed.
      mayBeProse = !leaked && !isPastEnd && !/\n\s*$/.test(between.slice(-200));
      const name = PARAMETER.test(tag) ? attribute : tag;
      if (missing.includes(name)) leaked ??= name;
      inside = tag;
    } else if (slash && inside !== undefined && (tag === inside || names.includes(tag))) {
      if (tag === "arg_key" && missing.includes(between.trim())) leaked ??= between.trim();
      [inside, mayBeProse] = [undefined, false];
    } else if (inside === undefined) {
      const isEndOfArgument = PARAMETER.test(tag) || CALL.test(tag) || names.includes(tag);
      isPastEnd = slash === "/" && isEndOfArgument && !opened.has(tag);
      if (!isPastEnd) leaked = undefined;
      if (!slash && isEndOfArgument) opened.add(tag);
    }
  }
  const endsInMarkup = inside === undefined ? text.slice(end).trim() === "" : !mayBeProse;
  return endsInMarkup ? leaked : undefined;
}
