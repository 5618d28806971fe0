import { audio, document, image } from "../output/content.js";

/** The most that is read of a stream that may be media. */
const MAX_MEDIA_BYTES = 16 * 1024 * 1024;
const JSON_TYPE = /^[^;]*[/+]json\s*(?:;|$)/i;
const TEXT_TYPE = /^text\/|^application\/[^;]*(?:json|xml|yaml|javascript|urlencoded)\s*(?:;|$)/i;

/** How many bytes are worth reading, given the limit on a result's characters. */
export function maxBytesFor(contentType: string | undefined, maxChars: number): number {
  return TEXT_TYPE.test(contentType ?? "") ? 4 * maxChars : MAX_MEDIA_BYTES;
}

/** Bytes as parsed JSON, text or media, by their content type. Without a type they are text if they are UTF-8. */
export async function decodeBytes(
  chunks: Uint8Array[],
  about: { contentType: string | undefined; fileName: string | undefined; isComplete: boolean },
): Promise<unknown> {
  const { contentType = "", fileName, isComplete } = about;
  const bytes = await new Blob(chunks as BlobPart[]).arrayBuffer();
  const mimeType = contentType.split(";")[0]?.trim().toLowerCase() || "application/octet-stream";
  const isText = TEXT_TYPE.test(contentType);
  if (isText || mimeType === "application/octet-stream") {
    const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1];
    const text = new TextDecoder(charset).decode(bytes, { stream: !isComplete });
    if (isComplete && JSON_TYPE.test(contentType)) return parseExactly(text);
    if (isText || !text.includes("\ufffd")) return text;
  }
  if (!isComplete)
    throw new RangeError(
      `The result is a file of more than ${MAX_MEDIA_BYTES} bytes. Return a link to it instead.`,
    );
  if (mimeType.startsWith("image/")) return image(bytes, mimeType);
  if (mimeType.startsWith("audio/")) return audio(bytes, mimeType);
  return document(bytes, mimeType, fileName ? { name: fileName } : {});
}

/** Text that is not valid JSON, or has an integer that parsing would round, stays text. */
function parseExactly(text: string): unknown {
  try {
    return JSON.parse(text, (_key, value: unknown) => {
      if (Number.isInteger(value) && !Number.isSafeInteger(value)) throw new RangeError("rounded");
      return value;
    });
  } catch {
    return text;
  }
}
