/** The value of `text` if it is whole and valid JSON, and otherwise `undefined`. Nothing is repaired. */
export function strictJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
