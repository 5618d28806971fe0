import { Refusal } from "./refusal.js";

export const DEFAULT_MAX_BYTES = 16 * 1024 * 1024;
export const DEFAULT_MAX_DEPTH = 128;

export function tooLarge(maxBytes: number): Refusal {
  return new Refusal(`too large: the limit is ${maxBytes} bytes; send less at a time`);
}

export function tooDeep(maxDepth: number): Refusal {
  return new Refusal(`nested too deeply: the limit is a depth of ${maxDepth} levels`);
}

/** Whether `text` takes more than `maxBytes` as UTF-8. */
export function exceedsBytes(text: string, maxBytes: number): boolean {
  return text.length * 3 > maxBytes && (text.length > maxBytes || byteLength(text) > maxBytes);
}

/** The size of `text` as UTF-8. */
export function byteLength(text: string): number {
  if (text.length > 256) return new TextEncoder().encode(text).length;
  let bytes = text.length;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code > 0x7f) bytes += code < 0x800 || (code & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}

/** Whether brackets outside strings nest deeper than `maxDepth`. It builds nothing, so it suits huge texts. */
export function exceedsDepth(text: string, maxDepth: number): boolean {
  let depth = 0;
  let quote = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (quote !== 0) {
      if (code === quote) quote = 0;
      else if (code === 0x5c) i++;
    } else if (code === 0x22 || code === 0x27) quote = code;
    else if (code === 0x5b || code === 0x7b) {
      if (++depth > maxDepth) return true;
    } else if (code === 0x5d || code === 0x7d) depth--;
  }
  return false;
}
