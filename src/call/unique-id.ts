const LETTERS = "abcdefghijklmnopqrstuvwxyz";

let prefix: string | undefined;
let stem = "";
let count = 0;

/** An id that no other call, run or process has. It is no secret. A workflow's sandbox and an insecure page lack `crypto`. */
export function uniqueId(): string {
  prefix ??= [Date.now(), randomInteger(), randomInteger()].map((part) => part.toString(36)).join("");
  // Writing a number takes a tenth of a small call's time, so a letter tells 26 ids apart.
  const letter = count++ % LETTERS.length;
  if (letter === 0) stem = `${prefix}-${count}`;
  return stem + LETTERS.charAt(letter);
}

function randomInteger(): number {
  return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
}
