// Splits text into the terms that the keyword index matches.
import { stem } from "porter2";

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being both but by can could d did do does
  each for from had has have having he hello her here hi him his how i if in into is it its just let like ll m may me
  might more most much must my need no not of on or other our please re s she should so some such t than thank thanks
  that the their them then there these they this those to too us ve very want was we were what when where which while
  who why will with would you your`.split(/\s+/),
);
/** The same for Chinese, where they are cut out of the running text. */
const CHINESE_STOP_WORDS = /帮我|一下|一个|这个|[的了吗呢吧我你把]/g;

/** Scripts that put no spaces between words, or that attach particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,64}`, "gu");
/** The places to split `getHTTPStatus2`. `URLs` stays whole. */
const INNER_BOUNDARY =
  /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;
const ACCENTS = /[\u0300-\u036f]/g;

/** Marks a term that is only the start of a word, or one character of it. */
const PARTIAL = "*";
const PREFIX_LENGTH = 4;
const PARTIAL_WEIGHT = 0.5;
/** A word of an unspaced script makes several terms, which would outweigh a Latin word in the same query. */
const UNSPACED_WEIGHT = 0.6;
const UNSPACED_TERM = new RegExp(`^[${UNSPACED}]`, "u");

/** The terms of a text, with repeats. None contains a space. */
export function termsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC").replace(CHINESE_STOP_WORDS, " ");
  return [...plain.matchAll(WORD)].flatMap(([word, unspaced]) =>
    unspaced ? characterTerms(unspaced) : partsOf(word).flatMap(wordTerms),
  );
}

/** Whether a match of this term says less than a match of a whole word. */
export function isPartial(term: string): boolean {
  return term.endsWith(PARTIAL);
}

/** How much a match of this term counts, beside one of a whole word. */
export function weightOf(term: string): number {
  return (isPartial(term) ? PARTIAL_WEIGHT : 1) * (UNSPACED_TERM.test(term) ? UNSPACED_WEIGHT : 1);
}

/** The whole word counts too, so that `github` finds `GitHub`. */
function partsOf(word: string): string[] {
  const parts = word.split(INNER_BOUNDARY);
  return (parts.length > 1 ? [word, ...parts] : parts).map((part) => part.toLowerCase());
}

/** The prefix matches what stemming misses, such as `config` and `configuration`, and words of other languages. */
function wordTerms(word: string): string[] {
  if (STOP_WORDS.has(word)) return [];
  const term = stem(word);
  return term.length >= PREFIX_LENGTH ? [term, term.slice(0, PREFIX_LENGTH) + PARTIAL] : [term];
}

/** Pairs of neighbouring characters stand in for words, which needs no dictionary. */
function characterTerms(text: string): string[] {
  return [...text].flatMap((character, at, all) =>
    at === 0 ? [character + PARTIAL] : [character + PARTIAL, all[at - 1] + character],
  );
}
