// A server whose parser does not fit the model leaves the model's call in the text. Such a call is only detected,
// never run: text can quote a call from a web page or a file.
import { isObject, type JsonSchema } from "../json/json.js";
import { strictJson } from "../json/strict-json.js";

/** How model families open a call. */
const CALL_MARKUP = new RegExp(
  [
    /<\|?(?:\w+:|start_)?(?:tool[_-]?(?:calls?|use|code)|function[_-]?calls?)(?:\|?>|\s+name=)/, // Hermes, Qwen, GLM, Gemma, Granite
    /<(?:function|(?:\w+:)?invoke)(?:[=/]|\s+name=)/, // Llama, Qwen Coder, Claude
    /<\|(?:python_tag|python_start|tool_call\w+|START_ACTION)\|>/, // Llama, Kimi, LFM, Command
    /<[｜|](?:tool▁call|DSML)[^>\n]{0,40}>/, // DeepSeek
    /\[TOOL_(?:CALLS?|REQUEST)\]|functools(?=\[)/, // Mistral, LM Studio, Phi
    /(?:<\|start\|>)?(?:assistant ?)?(?:<\|channel\|>)?(?:commentary |analysis )?to=functions\./, // gpt-oss
  ]
    .map(({ source }) => source)
    .join("|"),
  "gi",
);

const NAME_KEYS = ["name", "tool", "tool_name", "function", "action"];
const ARGUMENT_KEYS = ["arguments", "parameters", "params", "args", "input", "tool_input", "action_input"];

function isJsonCall(value: unknown, names: readonly string[]): boolean {
  if (Array.isArray(value)) return value.some((item) => isJsonCall(item, names));
  if (!isObject(value)) return false;
  const isNamed = NAME_KEYS.some((key) => names.includes(String(value[key]).replace(/^functions\./, "")));
  // With a description, it is a tool's definition.
  if (isNamed) return ARGUMENT_KEYS.some((key) => key in value) && !("description" in value);
  return isJsonCall(value.tool_calls ?? value.tool_call ?? value.function_call ?? value.function, names);
}

/** Forms in which all of a text is a call. The first group is the tool's name. */
const BARE_CALLS = [
  /^(?:\[|print\()?(?:default_api\.|functions\.)?([\w.-]+)\(\s*(?:\w+\s*=|[{)])[^]*[)\]]$/, // [tide(port="Eastquay")]
  /^(?:functions\.)?([\w.-]+)(?:\[ARGS\])?\s*\{\s*["}][^]*(?<=\})$/, // tide{"port": "Eastquay"}
  /^<([\w.-]+)>\s*[<{][^]*<\/\1>$/, // <tide><port>Eastquay</port></tide>
  /(?:^|\n)Action: *([\w.-]+)\nAction Input:[^\n]*$/,
];

/** Code and block quotes. */
const QUOTATION = /```[^]*?```|`[^`\n]*`|^> .*/gm;
/** A promise to act, as opposed to an introduction to an example. */
const PROMISE = /\b(?:I(?:['’]ll| will|(?:['’]m| am) going to)|let me) (?!show|explain|give|illustrate)/i;

function hasCallMarkup(text: string, names: readonly string[]): boolean {
  const unquoted = text.replace(QUOTATION, "`code`");
  const endsInMarkup = /[>}\]]$/.test(unquoted);
  return [...unquoted.matchAll(CALL_MARKUP)].some(({ 0: markup, index }) => {
    const before = unquoted.slice(Math.max(0, index - 40), index);
    const after = unquoted.slice(index + markup.length).trimStart();
    const [, firstWord = ""] = /^["']?([\w.-]{0,128})/.exec(after) ?? [];
    // Prose about a tag goes on with a word; a call goes on with JSON, more markup or the tool's name.
    const goesOnAsCall = /^(?:$|[{[<`]|call:|functions?\b)/.test(after) || names.includes(firstWord);
    if (/(?:^|\n) *$/.test(before)) return goesOnAsCall || endsInMarkup;
    return goesOnAsCall && (endsInMarkup || /[.!。] ?$/.test(before));
  });
}

/** The code in a fence that is all of `text`, or that ends it after a promise to act. Otherwise `text` itself. */
function unfenced(text: string): string {
  const [lead = "", code = "", ...rest] = text.split("```");
  const isMeant = rest.length === 1 && rest[0] === "" && (!lead || PROMISE.test(lead));
  return isMeant ? code.replace(/^\w*\n/, "").trim() : text;
}

/** Whether `text` holds a call that the model meant to make, as opposed to one that it quotes. */
export function hasCallInText(text: string, names: readonly string[], output?: JsonSchema): boolean {
  const body = unfenced(text.trim());
  const json = strictJson(body);
  if (json !== undefined) {
    const mayBeAnswer = output && NAME_KEYS.some((key) => JSON.stringify(output).includes(`"${key}":`));
    return !mayBeAnswer && isJsonCall(json, names);
  }
  // Models make up tags for their JSON, and a server may remove only one of the two.
  const untagged = body.replace(/^<[^<>]*>|<[^<>]*>$/g, "").trim();
  const lastBlock = untagged.slice(Math.max(untagged.lastIndexOf("\n{"), untagged.lastIndexOf("\n[")) + 1);
  return (
    [untagged, lastBlock].some((block) => isJsonCall(strictJson(block), names)) ||
    BARE_CALLS.some((form) => names.includes(form.exec(body)?.[1] ?? "")) ||
    hasCallMarkup(body, names)
  );
}
