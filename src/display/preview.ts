import { head } from "../json/shorten.js";
import { uncoloured, type Paint } from "./colour.js";
import { quote } from "./control-codes.js";
import { omitted } from "./shorten.js";

/** Deeper than arguments may nest by default, and shallow enough for any stack. */
const MAX_DEPTH = 200;
const MIN_DETAIL = 16;

/**
 * A value on one line of about `maxChars`. If it does not fit, long strings, long lists and deep parts are cut
 * more and more until it does, so that one huge member does not crowd out the others.
 */
export function preview(value: unknown, maxChars: number, paint: Paint, braces = true): string {
  const draft = (detail: number, painter: Paint): string =>
    new PreviewWriter(maxChars, detail, painter).value(() => value, braces);
  let detail = maxChars;
  while (detail > MIN_DETAIL && draft(detail, uncoloured).length > maxChars)
    detail = Math.floor(detail * 0.7);
  return draft(detail, paint);
}

/** A name or key: bare if it is a plain word, and otherwise in quotes. */
export function label(name: string, maxChars: number): string {
  const start = head(name, maxChars);
  return (/^[\w$.-]+$/.test(start) ? start : quote(start)) + (start === name ? "" : "…");
}

/** One attempt at a preview. It stops when it has written `maxChars`, so a huge value costs little. */
class PreviewWriter {
  #remaining: number;
  /** The most characters to show of a string. The limits on lists and depth follow from it. */
  readonly #detail: number;
  readonly #paint: Paint;
  readonly #ancestors: object[] = [];

  constructor(maxChars: number, detail: number, paint: Paint) {
    this.#remaining = maxChars;
    this.#detail = detail;
    this.#paint = paint;
  }

  value(read: () => unknown, braces = true): string {
    try {
      const value = jsonForm(read());
      if (typeof value === "string") return this.#string(value);
      if (typeof value === "function" || typeof value === "symbol") return this.#note(`[${typeof value}]`);
      if (typeof value !== "object" || value === null) return this.#piece("literal", String(value));
      if (ArrayBuffer.isView(value)) return this.#note(`[${value.byteLength} bytes]`);
      if (this.#ancestors.includes(value)) return this.#note("[circular]");
      return this.#container(value, braces);
    } catch {
      // A getter, a proxy or a toJSON threw.
      return this.#note("[unreadable]");
    }
  }

  #string(text: string): string {
    const start = head(text, this.#detail);
    return this.#piece("string", quote(start)) + this.#note(omitted(text.length - start.length));
  }

  #container(value: object, braces: boolean): string {
    const kind = Object.prototype.toString.call(value);
    if (Array.isArray(value) || kind === "[object Set]" || kind === "[object Map]") {
      // Sets and maps are shown as the list of what they hold.
      const items = Array.isArray(value) ? value : Array.from(value as Iterable<unknown>);
      return `[${this.#members(value, items, this.#detail / 4, (item) => this.value(() => item))}]`;
    }
    const limit = this.#ancestors.length === 0 ? Infinity : this.#detail / 4;
    const members = this.#members(value, Object.keys(value), limit, (key) => {
      const name = this.#piece("key", `${label(key, Math.max(this.#detail, 64))}:`);
      return `${name} ${this.value(() => Reflect.get(value, key))}`;
    });
    if (!braces) return members;
    return members ? `{ ${members} }` : "{}";
  }

  #members<T>(owner: object, members: readonly T[], limit: number, show: (member: T) => string): string {
    const tooDeep = this.#ancestors.length >= Math.min(MAX_DEPTH, Math.max(2, this.#detail / 8));
    const shown: string[] = [];
    this.#ancestors.push(owner);
    try {
      for (const member of members) {
        if (tooDeep || shown.length >= limit || this.#remaining <= 0) break;
        this.#remaining -= 2;
        shown.push(show(member));
      }
    } finally {
      this.#ancestors.pop();
    }
    const left = members.length - shown.length;
    if (left > 0) shown.push(this.#note(`… ${left} more`));
    return shown.join(", ");
  }

  #note(text: string): string {
    return text && this.#piece("note", text);
  }

  #piece(kind: Parameters<Paint>[0], text: string): string {
    this.#remaining -= text.length;
    return this.#paint(kind, text);
  }
}

function jsonForm(value: unknown): unknown {
  // A Buffer's toJSON would list every byte.
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  return "toJSON" in value && typeof value.toJSON === "function" ? value.toJSON() : value;
}
