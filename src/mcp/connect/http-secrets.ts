// Anything shorter is not a secret, and hiding it would damage the ordinary words of a message.
const MIN_VALUE_CHARS = 4;
const MIN_PART_CHARS = 8;
const MIN_KEY_CHARS = 20;

/** Hosted servers often give each user a URL with a key in its path. */
export function keysInPath({ pathname }: URL): string[] {
  return pathname.split("/").filter((segment) => segment.length >= MIN_KEY_CHARS && /\d/.test(segment));
}

/** The values to hide in errors. A server may quote a whole header, the token in it, or a cookie. */
export function secretsIn(url: URL, headerValues: readonly string[]): string[] {
  const values = headerValues.flatMap((value) => [value, value.replace(/^(Bearer|Basic|Token) +/i, "")]);
  const parts = [...values.flatMap((value) => value.split(/[\s;,=]+/)), ...url.searchParams.values()];
  return [
    ...keysInPath(url),
    ...values.filter((value) => value.length >= MIN_VALUE_CHARS),
    ...parts.filter((part) => part.length >= MIN_PART_CHARS),
  ];
}
