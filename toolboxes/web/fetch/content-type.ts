import { MIMEType } from "node:util";
import { LLMError } from "toolcrib";

/** What a `Content-Type` header declares. */
export interface ContentType {
  /** In lower case, or "" if there is none. */
  mediaType: string;
  charset: string | undefined;
}

const BINARY_TYPE = /^(?:image\/(?!svg)|audio\/|video\/|font\/|application\/(?:pdf|zip|gzip|wasm)$)/;

/** Formats that can begin with a long run of printable bytes. */
// eslint-disable-next-line no-control-regex -- the signatures hold control characters
const SIGNATURE = /^(?:%PDF-|GIF8[79]a|\x89PNG|\xff\xd8\xff|PK\x03\x04|\x1f\x8b|\x7fELF)/;

/** The control characters that text does not use: all but white space and the escape of terminal colours. */
// eslint-disable-next-line no-control-regex -- finding them is the purpose
const CONTROL = /[\x00-\x08\x0e-\x1a\x1c-\x1f]/g;

/** Parses the header. A missing or malformed one declares nothing. */
export function parseContentType(header = ""): ContentType {
  try {
    const { essence, params } = new MIMEType(header);
    // The type is quoted in messages, so its length is limited. Some servers put the charset in single quotes.
    return { mediaType: essence.slice(0, 140), charset: params.get("charset")?.replaceAll("'", "") };
  } catch {
    return { mediaType: "", charset: undefined };
  }
}

/** Refuses a type that is never text, so that its body need not be read. */
export function refuseBinaryType({ mediaType }: ContentType): void {
  if (BINARY_TYPE.test(mediaType)) throw binaryContent(mediaType);
}

/** Refuses content that is not text, whatever type it claims. `text` is the decoded form of `bytes`. */
export function refuseBinaryContent(bytes: Buffer, text: string, { mediaType }: ContentType): void {
  const sample = text.slice(0, 8192);
  const controls = sample.match(CONTROL)?.length ?? 0;
  if (SIGNATURE.test(bytes.toString("latin1", 0, 8)) || controls > sample.length / 50) {
    throw binaryContent(mediaType ? `served as ${mediaType}` : "of no declared type");
  }
}

function binaryContent(kind: string): LLMError {
  return new LLMError(
    `The content is binary (${kind}) and cannot be shown as text. Look for an HTML, text or JSON version.`,
  );
}

/** Whether to read the content as HTML: it says so, or it declares nothing useful and begins like HTML. */
export function isHtml(bytes: Buffer, { mediaType }: ContentType): boolean {
  if (mediaType === "text/html" || mediaType === "application/xhtml+xml") return true;
  if (mediaType !== "" && mediaType !== "application/octet-stream") return false;
  return /^\s*<(?:!doctype html|!--|html|head|body|title|meta|div|p|h1)[\s>]/i.test(
    bytes.toString("utf8", 0, 1024),
  );
}
