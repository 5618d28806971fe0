import { fromBase64 } from "@exodus/bytes/base64.js";
import { TextDecoder } from "@exodus/bytes/encoding.js";
import type { Content } from "../output/content.js";

const TEXT_TYPES = /^\s*text\/|[/+](json|xml|yaml|x-yaml|x-ndjson|javascript|toml|sql)\s*(;|$)/i;

/**
 * The text of a text document, in the character set that it declares. With `exact` there is none if a byte would
 * be lost, for a caller that can send the bytes instead.
 */
export function documentText({ type, data, mimeType }: Content, { exact = false } = {}): string | undefined {
  if (type !== "document" || !TEXT_TYPES.test(mimeType)) return undefined;
  try {
    const charset = /charset="?([\w-]+)/i.exec(mimeType)?.[1];
    const decoder = new TextDecoder(charset, { fatal: exact, ignoreBOM: exact });
    return decoder.decode(fromBase64(data));
  } catch {
    return undefined;
  }
}
