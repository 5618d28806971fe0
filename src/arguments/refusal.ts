import type { Issue, Path } from "./issue.js";

/** One reason to refuse the arguments as a whole. It is the model's mistake, and so no `Error`. */
export class Refusal implements Issue {
  constructor(
    readonly message: string,
    readonly path: Path = [],
    /** Whether the text ends before its value does. */
    readonly cutOff = false,
  ) {}
}

/** The arguments as refused for one reason. */
export function refused({ path, message }: Issue): { readonly ok: false; readonly issues: readonly Issue[] } {
  return { ok: false, issues: [{ path, message }] };
}
