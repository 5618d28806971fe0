import { isObject } from "../json/json.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import type { Display, DisplayStyle } from "../call/tool-definition.js";
import { shownValue } from "../call/to-result.js";
import { outgoingOf, type ToolResult, type ToolSuccess } from "../call/tool-result.js";
import { coloured, noColour, uncoloured, type Paint } from "./colour.js";
import { showControls } from "./control-codes.js";
import { markdownCode, markdownName } from "./markdown.js";
import { renderOverride } from "./override.js";
import { label, preview } from "./preview.js";
import { shorten } from "./shorten.js";

const MAX_CHARS = 400;
const MAX_NAME_CHARS = 128;

/** How to render a call or a result. */
export interface FormatOptions {
  /** The default is `"plain"`. When `NO_COLOR` is set, `"ansi"` is plain too. */
  readonly style?: DisplayStyle | undefined;
  /** Where to find the tool's own `display`, such as `agent.tools`. */
  readonly tools?: ToolSource | undefined;
  /** About how much of the value to show. The default is 400, and `Infinity` shows all of it. */
  readonly maxChars?: number | undefined;
}

/**
 * Renders a call for people: a `tool-start` event, what `approve` or middleware gets, or any name and arguments.
 *
 * @example
 * formatInput({ name: "forecast", args: { city: "Oslo" } }); // forecast(city: "Oslo")
 */
export function formatInput(
  call: { readonly name: string; readonly args?: unknown },
  options: DisplayStyle | FormatOptions = {},
): string {
  if (typeof call?.name !== "string") throw new TypeError("formatInput takes a call: { name, args }.");
  const { style, paint, maxChars, name, display } = resolveOptions(call.name, options);
  const args = parseArguments(call.args);
  const custom = isObject(args) ? renderOverride(display?.input, () => args, style, maxChars) : undefined;
  if (custom !== undefined) return custom;

  const list = preview(args, maxChars, paint, false);
  if (style !== "markdown") return `${name}(${list})`;
  return list ? `${name} ${markdownCode(list)}` : name;
}

/**
 * Renders a result for people. For a failure it shows what the model reads, never the hidden cause.
 *
 * @example
 * formatOutput(result); // forecast → { high: 4, rain: true }
 */
export function formatOutput(result: ToolResult, options: DisplayStyle | FormatOptions = {}): string {
  if (typeof result?.name !== "string" || typeof result.text !== "string") {
    throw new TypeError("formatOutput takes a ToolResult, such as the `result` of a tool-end event.");
  }
  const { style, paint, maxChars, name, display } = resolveOptions(result.name, options);
  const custom = result.ok ? renderOwn(display?.output, result, style, maxChars) : undefined;
  if (custom !== undefined) return custom;

  const heading = result.ok ? `${name} →` : `${name} ${paint("failure", `failed (${result.error.kind}):`)}`;
  const body = bodyOf(result, maxChars, paint);
  if (style === "markdown") return `${heading}${body.includes("\n") ? "\n\n" : " "}${markdownCode(body)}`;
  // Indented, so that a line of the value cannot be mistaken for the next call.
  return `${heading} ${body.replaceAll("\n", "\n  ")}`;
}

interface ResolvedOptions {
  readonly style: DisplayStyle;
  readonly paint: Paint;
  readonly maxChars: number;
  /** The tool's name, rendered. */
  readonly name: string;
  readonly display: Display | undefined;
}

function resolveOptions(toolName: string, given: DisplayStyle | FormatOptions): ResolvedOptions {
  const options: FormatOptions = typeof given === "string" ? { style: given } : given;
  const { style: wanted = "plain", tools, maxChars = MAX_CHARS } = options;
  if (!["plain", "ansi", "markdown"].includes(wanted)) {
    throw new TypeError('`style` must be "plain", "ansi" or "markdown".');
  }
  if (typeof maxChars !== "number" || !(maxChars >= 1)) {
    throw new TypeError("`maxChars` must be a number of at least 1, or Infinity.");
  }
  const style = wanted === "ansi" && noColour() ? "plain" : wanted;
  const paint = style === "ansi" ? coloured : uncoloured;
  const bare = label(toolName, MAX_NAME_CHARS);
  const name = style === "markdown" ? markdownName(bare) : paint("name", bare);
  const display = tools && new ToolBoxSet(tools, { onDuplicate: "first" }).display(toolName);
  return { style, paint, maxChars, name, display };
}

/** Parses JSON text. Text that is not valid JSON is returned unchanged. */
function parseArguments(args: unknown): unknown {
  if (typeof args !== "string") return args ?? {};
  try {
    return (args.trim() ? JSON.parse(args) : null) ?? {};
  } catch {
    return args;
  }
}

/** A tool's own renderer expects its value, so a text that middleware put in its place is shown as it is. */
function renderOwn(
  renderers: Display["output"],
  result: ToolSuccess,
  style: DisplayStyle,
  maxChars: number,
): string | undefined {
  const outgoing = outgoingOf(result);
  return renderers && outgoing.text !== "only"
    ? renderOverride(renderers, () => shownValue(outgoing), style, maxChars)
    : undefined;
}

function bodyOf(result: ToolResult, maxChars: number, paint: Paint): string {
  if (!result.ok) return excerpt(result.text, maxChars);
  const { json, content = [] } = result;
  if (content.length === 0) {
    if (json === undefined) return excerpt(result.text, maxChars);
    return typeof json === "string" ? excerpt(json, maxChars) : preview(json, maxChars, paint);
  }
  const media = content.map(({ type, mimeType, data }) => {
    return `[${type}: ${mimeType}, ${Math.ceil((data.length * 0.75) / 1000)} kB]`;
  });
  return `${excerpt(result.text, maxChars)} ${paint("note", excerpt(media.join(" "), maxChars))}`;
}

function excerpt(text: string, maxChars: number): string {
  return showControls(shorten(text.trimEnd(), maxChars)) || '""';
}
