/** What a change means for callers. `undecided` fails the command as `breaking` does. */
export type Verdict = "breaking" | "undecided" | "compatible";

/** One difference between two versions of a tool. */
export interface Change {
  readonly verdict: Verdict;
  readonly message: string;
}
