import { showControls } from "./control-codes.js";

const CODES = { name: 1, key: 2, note: 2, string: 32, literal: 33, failure: 31 };
// eslint-disable-next-line no-control-regex -- it matches escape codes
const COLOUR_CODE = /(\x1b\[[\d;:]*m)/;
const RESET = "\x1b[0m";

/** Styles a piece of text according to its kind. */
export type Paint = (kind: keyof typeof CODES, text: string) => string;

/** Paints with ANSI colours. */
export const coloured: Paint = (kind, text) => `\x1b[${CODES[kind]}m${text}${RESET}`;

/** Leaves text as it is. */
export const uncoloured: Paint = (_kind, text) => text;

/** Whether the environment asks for no colour (https://no-color.org). Browsers have no `process`. */
export function noColour(): boolean {
  return Boolean(globalThis.process?.env?.NO_COLOR);
}

/** Keeps the colour codes in `text`, and shows every other control code as text. */
export function onlyColours(text: string): string {
  const pieces = text.split(COLOUR_CODE);
  return pieces.map((piece, index) => (index % 2 === 1 ? piece : showControls(piece))).join("");
}
