/** The first `length` characters of `text`, or one fewer where that would split a surrogate pair. */
export function head(text: string, length: number): string {
  return text.slice(0, (text.charCodeAt(length - 1) & 0xfc00) === 0xd800 ? length - 1 : length);
}

/** `text`, cut to at most `length` characters with an ellipsis. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${head(text, length - 1)}…` : text;
}

/** A short, quoted and escaped form of text that came from a model. */
export function quote(text: string, length = 60): string {
  return JSON.stringify(shorten(text, length));
}

/** "1 item", "2 items". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** A few words for a value, never all of a long one. */
export function preview(value: unknown): string {
  if (typeof value === "string")
    return quote(value) + (value.length > 60 ? ` (${value.length} characters)` : "");
  if (Array.isArray(value)) return `an array of ${counted(value.length, "item")}`;
  if (typeof value !== "object" || value === null) return String(value);
  return `an object with ${counted(Object.keys(value).length, "property", "properties")}`;
}

/** As many of `words` as fit in about `length` characters, and the number of the rest. */
export function listed<T>(words: readonly T[], text: (word: T) => string, length = 700): string {
  let list = "";
  for (const [index, word] of words.entries()) {
    if (list.length > length) return `${list} and ${words.length - index} more`;
    list += (index ? ", " : "") + text(word);
  }
  return list;
}
