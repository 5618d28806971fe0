/** The names that a provider takes. Every rule must allow letters, digits and `_` after the first character. */
export interface NameRule {
  /** Matches one allowed character. */
  readonly character: RegExp;
  /** Matches one character that may come first, if fewer may. It must allow letters. */
  readonly first?: RegExp;
  readonly maxLength: number;
}

/** Names that every provider and framework takes unchanged. */
export const PORTABLE_NAMES: NameRule = { character: /\w/, first: /[A-Za-z]/, maxLength: 64 };

/** Maps our names to those that a provider accepts, and back. */
export interface NameMap {
  /** The name to send. It is legal even for a name that was not in the list, such as one from old history. */
  toWire(name: string): string;
  /** Our name for one that the model used. An unknown name comes back as it is. */
  fromWire(wireName: string): string;
}

/** Whether `rule` takes `name` as it is. */
export function isLegalName(name: string, rule: NameRule): boolean {
  return (
    name.length > 0 &&
    name.length <= rule.maxLength &&
    (rule.first?.test(name.charAt(0)) ?? true) &&
    [...name].every((character) => rule.character.test(character))
  );
}

/** Six characters that depend on all of `text` (FNV-1a). */
function fingerprint(text: string): string {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 1).toString(36).padStart(6, "0");
}

/** A legal name that resembles `name` and is not `taken`. */
export function substituteName(name: string, rule: NameRule, taken: { has(name: string): boolean }): string {
  const unaccented = name.normalize("NFKD").replace(/\p{M}/gu, "");
  let stem = [...unaccented].map((character) => (rule.character.test(character) ? character : "_")).join("");
  if (rule.first && !rule.first.test(stem.charAt(0))) stem = `t${stem}`;
  for (let attempt = 0; ; attempt++) {
    const suffix = `_${fingerprint(`${attempt}:${name}`)}`;
    const candidate = stem.slice(0, rule.maxLength - suffix.length) + suffix;
    if (!taken.has(candidate)) return candidate;
  }
}

/**
 * Gives each name a distinct legal one. A legal name is never changed. Any other gets a fingerprint even where
 * nothing collides: if `a.b` were plain `a_b`, a tool of that name added later would get the calls meant for it.
 */
export function mapNames(names: Iterable<string>, rule: NameRule): NameMap {
  const ownNames = new Map<string, string>();
  const wireNames = new Map<string, string>();
  const illegal = new Set<string>();
  for (const name of names) {
    if (isLegalName(name, rule)) ownNames.set(name, name);
    else illegal.add(name);
  }
  // Sorted, so that the order of the list cannot decide a collision.
  for (const name of [...illegal].sort()) {
    const wireName = substituteName(name, rule, ownNames);
    ownNames.set(wireName, name);
    wireNames.set(name, wireName);
  }
  return {
    toWire: (name) =>
      wireNames.get(name) ??
      (isLegalName(name, rule) && (ownNames.get(name) ?? name) === name
        ? name
        : substituteName(name, rule, ownNames)),
    fromWire: (wireName) => ownNames.get(wireName) ?? wireName,
  };
}
