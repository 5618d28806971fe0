// A server whose parser does not fit the model leaves the model's call in the text. Such a call is only detected,
// never run: text can quote a call from a web page or a file.
import { isObject, type JsonSchema } from "../json/json.js";
import { strictJson } from "../dialects/strict-json.js";

/** How model families open a call. */
const CALL_MARKUP = new RegExp(
  [
    /<\|?(?:\w+:)?(?:tool[_-]?(?:calls?|use|code)|function[_-]?calls?)\|?>/, // Hermes, Qwen, GLM, Gemma, Granite
    /<(?:function|(?:\w+:)?invoke)(?:=|\s+name=)/, // Llama, Qwen Coder, Claude
    /<\|(?:python_tag|python_start|tool_call\w+|START_ACTION)\|>/, // Llama, Kimi, LFM, Command
    /<[｜|](?:tool▁call|DSML)[^>\n]{0,40}>/, // DeepSeek
    /\[TOOL_(?:CALLS?|REQUEST)\]|functools(?=\[)/, // Mistral, LM Studio, Phi
    /(?:<\|start\|>)?(?:assistant ?)?(?:<\|channel\|>)?(?:commentary |analysis )?to=functions\./, // gpt-oss
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

const NAME_KEYS = ["name", "tool", "tool_name", "function"];
const ARGUMENT_KEYS = ["arguments", "parameters", "args", "input"];

function isJsonCall(value: unknown, names: readonly string[]): boolean {
  if (Array.isArray(value)) return value.some((item) => isJsonCall(item, names));
  if (!isObject(value)) return false;
  const isNamed = NAME_KEYS.some((key) => names.includes(String(value[key]).replace(/^functions\./, "")));
  // With a description, it is a tool's definition.
  if (isNamed) return ARGUMENT_KEYS.some((key) => key in value) && !("description" in value);
  return isJsonCall(value.tool_calls ?? value.tool_call ?? value.function_call ?? value.function, names);
}

/** Whether all of `text` is a call in Python's syntax, such as `[tide(port="Eastquay")]`, or a name and its JSON. */
function isBareCall(text: string, names: readonly string[]): boolean {
  const name =
    /^(?:\[|print\()?(?:default_api\.|functions\.)?([\w.-]+)(?:\(\s*(?:\w+\s*=|[{)])|\s*\{\s*")/.exec(text);
  return names.includes(name?.[1] ?? "") && /[)\]}]$/.test(text);
}

function hasCallMarkup(text: string, names: readonly string[]): boolean {
  const unquoted = text.replace(/```[^]*?```|`[^`\n]*`/g, "`code`");
  const match = CALL_MARKUP.exec(unquoted);
  if (!match) return false;
  const before = unquoted.slice(0, match.index);
  const after = unquoted.slice(match.index + match[0].length).trim();
  const [firstWord = ""] = /[\w.-]*/.exec(after.replace(/^["']/, "")) ?? [];
  // Prose about a tag goes on with a word; a call goes on with JSON, more markup or the tool's name.
  const goesOnAsCall = /^(?:$|[{[<`]|call:|functions?\b)/.test(after) || names.includes(firstWord);
  const startsLine = before.slice(before.lastIndexOf("\n") + 1).trim() === "";
  const endsInMarkup = /[>}\]]$/.test(after);
  return startsLine ? goesOnAsCall || endsInMarkup : goesOnAsCall && endsInMarkup;
}

/** Whether `text` holds a call that the model meant to make, as opposed to one that it quotes. */
export function hasCallInText(text: string, names: readonly string[], output?: JsonSchema): boolean {
  const trimmed = text.trim();
  const body = /^```\w*\n((?:(?!```)[^])*)```$/.exec(trimmed)?.[1]?.trim() ?? trimmed;
  const json = strictJson(body);
  if (json !== undefined) {
    const mayBeAnswer = output && NAME_KEYS.some((key) => JSON.stringify(output).includes(`"${key}":`));
    return !mayBeAnswer && isJsonCall(json, names);
  }
  const lastBlock = body.slice(body.lastIndexOf("\n{") + 1);
  return isJsonCall(strictJson(lastBlock), names) || isBareCall(body, names) || hasCallMarkup(body, names);
}
