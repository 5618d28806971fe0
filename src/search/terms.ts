// Splits text into the terms that the keyword index matches.
import { stem } from "porter2";

const STOP_WORDS = new Set(
  `a about after all also am an and any are as at be because been before being both but by can could d did do does
  each for from had has have having he hello her here hi him his how i if in into is it its just let like ll m may me
  might more most much must my need no not of on or other our please re s she should so some such t than thank thanks
  that the their them then there these they this those to too us ve very want was we were what when where which while
  who why will with would you your`.split(/\s+/),
);

/** Scripts that put no spaces between words, or that attach particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}]){1,64}`, "gu");
/** The places to split `getHTTPStatus2`. `URLs` stays whole. */
const INNER_BOUNDARY =
  /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})|(?<=\p{L})(?=\p{N})|(?<=\p{N})(?=\p{L})/u;
const ACCENTS = /[\u0300-\u036f]/g;

/** The terms of a text, with repeats. None contains a space. */
export function termsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(ACCENTS, "").normalize("NFC");
  return [...plain.matchAll(WORD)].flatMap(([word, unspaced]) =>
    unspaced
      ? characterTerms(unspaced)
      : partsOf(word).flatMap((part) => (STOP_WORDS.has(part) ? [] : stem(part))),
  );
}

/** The whole word counts too, so that `github` finds `GitHub`. */
function partsOf(word: string): string[] {
  const parts = word.split(INNER_BOUNDARY);
  return (parts.length > 1 ? [word, ...parts] : parts).map((part) => part.toLowerCase());
}

/** Pairs of neighbouring characters stand in for words, which needs no dictionary. */
function characterTerms(text: string): string[] {
  return [...text].flatMap((character, at, all) =>
    at === 0 ? [character] : [character, all[at - 1] + character],
  );
}
