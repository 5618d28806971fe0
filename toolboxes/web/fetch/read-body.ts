import type { IncomingMessage } from "node:http";
import { promisify } from "node:util";
import zlib from "node:zlib";
import { LLMError } from "toolcrib";
import { textField } from "../../shared/field.js";
import { readBytes } from "../../shared/read-bytes.js";

const MAX_CODINGS = 3;

/** The decompressed body. It may not exceed `maxBytes` on the wire, nor at any stage of decompression. */
export async function readBody(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = (): LLMError =>
    new LLMError(`The content is too large: the limit is ${maxBytes} bytes. Look for a smaller page.`);
  const undecodable = "The content could not be decompressed. Try another source.";

  const codings = response.headers["content-encoding"]?.toLowerCase().match(/[^\s,]+/g) ?? [];
  if (codings.length > MAX_CODINGS) throw new LLMError(undecodable);
  let bytes = await readBytes(response, maxBytes);
  if (!bytes) throw tooLarge();
  try {
    for (const coding of codings.reverse()) {
      if (bytes.length > 0) bytes = await decompress(bytes, coding, { maxOutputLength: maxBytes });
    }
  } catch (cause) {
    throw textField(cause, "code") === "ERR_BUFFER_TOO_LARGE"
      ? tooLarge()
      : new LLMError(undecodable, { cause });
  }
  return bytes;
}

async function decompress(
  bytes: Buffer,
  coding: string,
  limit: { maxOutputLength: number },
): Promise<Buffer> {
  switch (coding) {
    case "gzip":
    case "x-gzip":
      return promisify(zlib.gunzip)(bytes, limit);
    case "br":
      return promisify(zlib.brotliDecompress)(bytes, limit);
    case "deflate":
      // Some servers leave out the zlib header that the standard asks for.
      return promisify(bytes.readUInt8(0) % 16 === 8 ? zlib.inflate : zlib.inflateRaw)(bytes, limit);
    default:
      // "identity", or a mistake such as "utf-8". Anything really compressed is then refused as binary.
      return bytes;
  }
}
