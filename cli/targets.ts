import { TARGETS, type Target } from "../src/dialects/check-target.js";
import { UsageError } from "./command.js";

/** The targets of `--target`, which may be repeated, and may hold several with commas between them. */
export function readTargets(lists: readonly string[] | undefined): Target[] | undefined {
  return lists
    ?.flatMap((list) => list.split(","))
    .map((name) => {
      const target = TARGETS.find((known) => known === name.trim());
      if (!target) throw new UsageError(`Unknown target '${name}'. Choose from ${TARGETS.join(", ")}.`);
      return target;
    });
}
