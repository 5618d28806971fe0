import { cached } from "./cached.js";

/** The form that two spellings share if they differ only in case, or in `_` or `-` between two letters. */
export function fold(word: string): string {
  return word.replace(/(?<=\p{L})[_-](?=\p{L})/gu, "").toLowerCase();
}

/** Up to `count` of the `candidates` that `word` could be a misspelling of, the closest first. For suggestions only. */
export function nearest(word: string, candidates: Iterable<string>, count = 1): string[] {
  if (word.length > 200) return [];
  const folded = fold(word);
  const ranked: [string, number][] = [];
  for (const candidate of candidates) {
    const other = fold(candidate);
    const shorter = Math.min(folded.length, other.length);
    const allowed = shorter < 3 ? 0 : Math.max(1, Math.floor(Math.max(folded.length, other.length) / 3));
    const edits = Math.abs(folded.length - other.length) > allowed ? Infinity : distance(folded, other);
    if (edits <= allowed) ranked.push([candidate, edits]);
    else if (shorter >= 3 && (folded.includes(other) || other.includes(folded))) {
      ranked.push([candidate, 100 + Math.abs(folded.length - other.length)]);
    }
  }
  return ranked
    .sort((left, right) => left[1] - right[1])
    .slice(0, count)
    .map(([candidate]) => candidate);
}

/** The number of insertions, deletions, changes and swaps of neighbours between two words. */
function distance(left: string, right: string): number {
  let older: number[] = [];
  let above: number[] = [];
  for (let j = 0; j <= right.length; j++) above.push(j);
  for (let i = 1; i <= left.length; i++) {
    const row = [i];
    for (let j = 1; j <= right.length; j++) {
      const changed = (above[j - 1] ?? 0) + (left[i - 1] === right[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && left[i - 1] === right[j - 2] && left[i - 2] === right[j - 1];
      row.push(
        Math.min(
          changed,
          (above[j] ?? 0) + 1,
          (row[j - 1] ?? 0) + 1,
          swapped ? (older[j - 2] ?? 0) + 1 : changed,
        ),
      );
    }
    older = above;
    above = row;
  }
  return above[right.length] ?? 0;
}

/** The words by their folded form. */
export function groupByFold(
  words: Iterable<string>,
  prepare = (word: string) => word,
): Map<string, string[]> {
  const groups = new Map<string, string[]>();
  for (const word of words) cached(groups, fold(prepare(word)), () => []).push(word);
  return groups;
}
