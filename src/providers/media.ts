import type { CallAnswer } from "../agent/model.js";
import { document, type Content } from "../output/content.js";
import { documentText } from "../dialects/document-text.js";

/** Which files a model is sent. */
export interface MediaOption {
  /**
   * The kinds of media that the model takes. The default is both; use `[]` for a model that reads only text.
   * In place of anything else the model gets a notice.
   */
  readonly media?: readonly ("image" | "document")[] | undefined;
}

/** The files that a provider takes. */
export interface MediaRules {
  readonly imageTypes: readonly string[];
  /** The most base64 characters that an image may have. */
  readonly maxImageLength?: number;
  /** The most characters that the texts and files of one request may have. */
  readonly maxRequestLength?: number;
  /** Checks an image against the provider's limit in pixels. */
  hasTooManyPixels?(image: Content): boolean;
}

/** An image or a PDF that the provider takes, with its media type in the usual spelling. */
export type Attachment = Content & { readonly type: "image" | "document" };

/** The image types that OpenAI and Anthropic take. */
export const WEB_IMAGES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

const PDF = "application/pdf";

/** A provider refuses a file that is not what its label says, such as a JPEG called `image/png`. */
function realType({ data, mimeType }: Content): string {
  try {
    return document(data.slice(0, 16)).mimeType;
  } catch {
    // Its first bytes are of no type that we know.
    return mimeType
      .replace(/\s*;.*/s, "")
      .toLowerCase()
      .replace("image/jpg", "image/jpeg");
  }
}

function labelOf({ type, name, mimeType }: Content): string {
  return `${type}${name ? ` ${JSON.stringify(name)}` : ""} (${mimeType})`;
}

/** What the model reads in place of a file. */
export function leftOutNotice(file: Content, why: string): string {
  return `[The ${labelOf(file)} is left out: ${why}.]`;
}

/** A prompt or a result as it is sent. Its text has the notices too. */
export interface SplitMessage {
  text: string;
  readonly files: Attachment[];
  readonly notices: string[];
}

/**
 * Splits a message into its text and the files that the provider takes. A text document joins the text, which any
 * model reads. Any other file is replaced by a notice: in a history, it would fail every later request.
 */
export function splitMedia(
  message: Pick<CallAnswer, "text" | "content">,
  rules: MediaRules,
  kinds: MediaOption["media"] = ["image", "document"],
): SplitMessage {
  const texts = [message.text];
  const files: Attachment[] = [];
  const notices: string[] = [];
  for (const item of message.content ?? []) {
    const mimeType = realType(item);
    const leaveOut = (why: string): void => {
      const notice = leftOutNotice({ ...item, mimeType }, why);
      texts.push(notice);
      notices.push(notice);
    };
    const type = mimeType === PDF ? "document" : rules.imageTypes.includes(mimeType) ? "image" : undefined;
    const text = type ? undefined : documentText(item);
    if (text !== undefined) texts.push(`[The ${labelOf({ ...item, mimeType })}:]\n${text}`);
    else if (!item.data) leaveOut("it is empty");
    else if (!type || !kinds.includes(type)) leaveOut("this model cannot take it");
    else if (type === "image" && isTooLarge(item, rules)) leaveOut("it is too large for this model");
    else files.push({ ...item, type, mimeType });
  }
  return { text: texts.filter(Boolean).join("\n\n"), files, notices };
}

function isTooLarge(image: Content, rules: MediaRules): boolean {
  return image.data.length > (rules.maxImageLength ?? Infinity) || Boolean(rules.hasTooManyPixels?.(image));
}

/** A file as a `data:` URL. */
export function dataUrl({ mimeType, data }: Attachment): string {
  return `data:${mimeType};base64,${data}`;
}
