/** A valid value that no URL can carry as it is. `key` is its name in the path or the query. */
export class UnsendableValue extends Error {
  constructor(
    readonly key: string,
    message: string,
  ) {
    super(message);
  }
}

/** A value as a request spells it: a string as it is, and anything else as JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A value for a path or a query, in which no character has a meaning of its own. */
export function urlText(key: string, value: unknown): string {
  try {
    return encodeURIComponent(asText(value));
  } catch {
    throw new UnsendableValue(key, "holds half of a surrogate pair, which a URL cannot carry");
  }
}
