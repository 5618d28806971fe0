import { isUtf8 } from "node:buffer";

/** A file's text as the compiler reads it, and the way back to bytes in the file's own encoding. */
export interface SourceText {
  /** Without the byte-order mark. */
  readonly text: string;
  /** Absent if decoding lost something, so that writing the text back would damage the file. */
  readonly encode?: (text: string) => Buffer;
}

const MARK = "\uFEFF";

/** Decodes UTF-8, or UTF-16 with a byte-order mark: the encodings that the compiler takes. */
export function decodeSource(bytes: Buffer): SourceText {
  const start = bytes.length % 2 === 0 ? bytes.toString("hex", 0, 2) : "";
  if (start === "fffe") {
    return { text: bytes.toString("utf16le", 2), encode: (text) => Buffer.from(MARK + text, "utf16le") };
  }
  if (start === "feff") {
    const text = Buffer.from(bytes).swap16().toString("utf16le", 2);
    return { text, encode: (edited) => Buffer.from(MARK + edited, "utf16le").swap16() };
  }
  const whole = bytes.toString("utf8");
  const mark = whole.startsWith(MARK) ? MARK : "";
  const text = whole.slice(mark.length);
  return isUtf8(bytes) ? { text, encode: (edited) => Buffer.from(mark + edited) } : { text };
}
