/** The first `length` characters of `text`, or one fewer where that would split a surrogate pair. */
export function head(text: string, length: number): string {
  return text.slice(0, (text.charCodeAt(length - 1) & 0xfc00) === 0xd800 ? length - 1 : length);
}

/** `text`, cut to at most `length` characters with an ellipsis. */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${head(text, length - 1)}…` : text;
}

/** "1 item", "2 items". */
export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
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
