/**
 * Records that the approval with this id has been used, and gives `false` if it had been before. It must be atomic,
 * as an insert into a table with a unique key is.
 */
export type Claim = (id: string) => boolean | Promise<boolean>;

/** How many claims a process remembers. The oldest is forgotten first. */
const MAX_CLAIMS = 100_000;
/** On the global object, so that a release which is loaded twice has one list. */
const CLAIMS = /* @__PURE__ */ Symbol.for("toolcrib.claims");

/** Takes the one use of an approval, or gives `false` if it is gone. Rejects if `claim` does. */
export async function claimApproval(id: string, claim: Claim = claimInProcess): Promise<boolean> {
  const isClaimed: unknown = await claim(id);
  // A driver's result object is truthy whether or not it inserted a row.
  if (typeof isClaimed !== "boolean") throw new TypeError("`claim` must return true or false.");
  return isClaimed;
}

function claimInProcess(id: string): boolean {
  const claims = ((globalThis as { [CLAIMS]?: Set<string> })[CLAIMS] ??= new Set());
  if (claims.has(id)) return false;
  claims.add(id);
  for (const oldest of claims) {
    if (claims.size <= MAX_CLAIMS) break;
    claims.delete(oldest);
  }
  return true;
}
