// From the value that leaves a call to its JSON, its text and its media.
import { isContent, type Content } from "./content.js";
import type { Json } from "../json/json.js";
import { cutText, type Lengths } from "./cut-text.js";
import type { Shape } from "./layout.js";
import { Writer } from "./writer.js";

/** How much of a result is written while middleware may still edit it, whatever is cut afterwards. */
export const MAX_UNCUT_CHARS = 10_000_000;
/** How much JSON is written at most. Objects that refer to each other can expand without end. */
const MAX_CHARS = 50_000_000;
const NOTHING = "Done. The tool returned no value.";

/** What `ToolResult.success` takes beside the value. */
export interface SuccessOptions {
  readonly text?: string | undefined;
  readonly content?: readonly Content[] | undefined;
  /** Data for the client and not for the model. MCP sends it as `_meta`. */
  readonly meta?: Readonly<Record<string, unknown>> | undefined;
}

/** The one value that a success's text, JSON and media come from. */
export interface Outgoing {
  readonly value: unknown;
  readonly shape: Shape;
  /** What the policy's `serialize` made of `value`, which leaves in its place. */
  readonly serialized?: { readonly value: unknown } | undefined;
  /** True if `value` is JSON that has been through `serialize` already. */
  readonly isSerialized?: boolean | undefined;
  /**
   * How the text relates to the JSON, unless it is just that. Middleware put words around it; it is somebody's `own`,
   * beside the JSON; or it is the `only` form, and may have been written to hide what the value holds.
   */
  readonly text?: { readonly before: string; readonly after: string } | "own" | "only" | undefined;
  /** Set by `ToolResult.success`, which knows neither the tool's type nor the policy. */
  readonly built?: SuccessOptions | undefined;
  /** The media that came from `value`. */
  readonly media?: readonly Content[] | undefined;
  /** True if writing it met an error, whose text is the policy's to decide. */
  readonly hasErrors?: boolean | undefined;
  /** Set if the text was cut. `lengths` is kept only while it may be cut again. */
  readonly cut?:
    { readonly lengths?: Lengths | undefined; readonly isStream?: boolean | undefined } | undefined;
}

/** The forms in which a value leaves. */
export interface Written {
  readonly text: string;
  readonly json?: Json | undefined;
  readonly content?: Content[] | undefined;
  readonly outgoing: Outgoing;
}

/** A JSON value as a model reads it: a string is its own text. */
export function textOf(json: Json): string {
  return typeof json === "object" ? JSON.stringify(json) : String(json);
}

/** Writes a value, and cuts it at about `limit`. `ownText` replaces its text. Throws if it can have no text. */
export function writeOutgoing(
  outgoing: Outgoing,
  ownText: string | undefined,
  limit: number,
  errorText: (error: unknown) => string,
): Written {
  const { value, shape } = outgoing.serialized
    ? { ...outgoing.serialized, shape: outgoing.shape.loose }
    : outgoing;
  const hasMedia = isContent(value) || (Array.isArray(value) && value.some(isContent));
  // Media must not be lost behind a long text.
  const budget = Math.min(hasMedia ? Math.max(limit, MAX_UNCUT_CHARS) : limit, MAX_CHARS);
  const writer = new Writer(budget, errorText);
  let json: Json | undefined;
  try {
    json = writer.write(value, shape);
  } catch (error) {
    if (ownText === undefined) throw error;
  }
  const { media, unwritten, hasErrors } = writer;
  const isPlain = ownText === undefined && json !== undefined && !hasMedia;
  const text = ownText ?? (json === undefined ? NOTHING : hasMedia ? wordsOf(value, json) : textOf(json));
  const content = outgoing.built?.content ? [...media, ...outgoing.built.content] : media;
  if (isPlain && !unwritten && !hasErrors && media.length === 0) return { text, json, content, outgoing };

  const made: Outgoing = { ...outgoing, media, hasErrors, ...(ownText !== undefined && { text: "own" }) };
  if (!unwritten) return { text, json: hasMedia ? undefined : json, content, outgoing: made };
  // Part of a JSON value would pass for the whole, so none of it is kept.
  if (!isPlain) return { text, content, outgoing: made };
  const lengths = { json: json as Json, unwritten };
  return {
    text: cutText(text, budget, { lengths, isPart: true }),
    content,
    outgoing: { ...made, cut: { lengths } },
  };
}

/** The text of what stands beside media, or else their placeholders. */
function wordsOf(value: unknown, json: Json): string {
  const [parts, forms] = [[value].flat(), [json].flat() as Json[]];
  const words = forms.filter((_, at) => !isContent(parts[at]));
  return (words.length > 0 ? words : forms).map(textOf).join("\n");
}
