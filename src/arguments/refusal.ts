import type { Issue, Path } from "./issue.js";

/** Input that cannot be read at all. It is not an `Error`, because a stack trace costs more than the call. */
export class Refusal implements Issue {
  constructor(
    readonly message: string,
    readonly path: Path = [],
    /** Whether the text ends before its value does. */
    readonly cutOff = false,
  ) {}
}
