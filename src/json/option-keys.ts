import { nearest } from "./spelling.js";

/** Throws on a key that is not `known`. A misspelt option would do nothing, and JavaScript callers get no type error. */
export function checkOptionKeys(options: object, known: readonly string[], owner: string): void {
  for (const key of Object.keys(options)) if (!known.includes(key)) throw unknownOption(key, known, owner);
}

/** The error for an option that does not exist, with the nearest one that does. */
export function unknownOption(key: string, known: readonly string[], owner: string): TypeError {
  // Other libraries say `requiresApproval` or `requireApproval`, which are too far off to count as misspellings.
  const lastWord = /[A-Z][a-z]{3,}$/.exec(key)?.[0];
  const meant = nearest(key, known)[0] ?? (lastWord && known.find((name) => name.endsWith(lastWord)));
  const remedy = meant ? `Did you mean \`${meant}\`?` : `The options are: ${known.join(", ")}.`;
  return new TypeError(`${owner}: there is no option \`${key}\`. ${remedy}`);
}
