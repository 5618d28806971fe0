import { Transform } from "node:stream";
import { isObject } from "../../json/json.js";

const NEWLINE = 0x0a;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const OPENERS = [0x5b, 0x7b];
const CLOSERS = [0x5d, 0x7d];
/** More than the top level of any JSON-RPC request needs. */
const MAX_OUTLINE_BYTES = 4096;

type RequestId = string | number;

/** Reads a JSON message of any size in pieces, and keeps only its top level. Clients write the id first or last. */
class Outline {
  readonly #kept: number[] = [];
  #depth = 0;
  #isInString = false;
  #isEscaped = false;

  add(piece: Uint8Array): void {
    for (const byte of piece) {
      if (!this.#isInString && CLOSERS.includes(byte)) this.#depth--;
      if (this.#depth <= 1 && this.#kept.length < MAX_OUTLINE_BYTES) this.#kept.push(byte);
      if (!this.#isInString && OPENERS.includes(byte)) this.#depth++;
      if (byte === QUOTE && !this.#isEscaped) this.#isInString = !this.#isInString;
      this.#isEscaped = byte === BACKSLASH && !this.#isEscaped;
    }
  }

  /** The message's id, if it is a request. */
  requestId(): RequestId | undefined {
    try {
      const message: unknown = JSON.parse(Buffer.from(this.#kept).toString());
      const id = isObject(message) && "method" in message ? message.id : undefined;
      return typeof id === "string" || typeof id === "number" ? id : undefined;
    } catch {
      return undefined;
    }
  }
}

/**
 * Passes on whole lines, and drops each one of over `maxBytes` without holding it in memory. The SDK's transport
 * would close on such a line, and so end every running call.
 */
export function limitLines(maxBytes: number, onDropped: (id: RequestId | undefined) => void): Transform {
  let pieces: Buffer[] = [];
  let size = 0;
  let outline: Outline | undefined;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      for (let start = 0; start < chunk.length;) {
        const newline = chunk.indexOf(NEWLINE, start);
        const end = newline < 0 ? chunk.length : newline + 1;
        pieces.push(chunk.subarray(start, end));
        size += end - start;
        start = end;
        if (size > maxBytes) for (const piece of pieces.splice(0)) (outline ??= new Outline()).add(piece);
        if (newline < 0) break;
        if (outline) onDropped(outline.requestId());
        else this.push(Buffer.concat(pieces));
        [pieces, size, outline] = [[], 0, undefined];
      }
      done();
    },
  });
}
