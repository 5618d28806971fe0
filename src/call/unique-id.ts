let prefix: string | undefined;
let count = 0;

/** An id that no other call, run or process has. It is no secret. A workflow's sandbox and an insecure page lack `crypto`. */
export function uniqueId(): string {
  prefix ??= [Date.now(), randomInteger(), randomInteger()].map((part) => part.toString(36)).join("");
  return `${prefix}-${++count}`;
}

function randomInteger(): number {
  return Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
}
