// Budgets are counted, not timed, so that a type builds on every machine or on none.
import type { Tracer } from "../origins/tracer.js";
import type { Refusal } from "./read-context.js";
import { ReadAborted } from "./refusals.js";

/** The most properties, elements and union members of one parameter. A type that is used twice counts once. */
export const MAX_VALUES = 50_000;
// An output schema with more would be dropped for its size anyway.
const MAX_OUTPUT_VALUES = 10_000;
/** The deepest nesting of objects, arrays and unions. */
export const MAX_DEPTH = 200;
/** How many steps of the tag tracer count as one value. */
const STEPS_PER_VALUE = 40;

/** The error for a type that is past the budget. */
export const OVER_BUDGET: Refusal = [
  `has a type that expands without end, or is too large for a schema: the limits are ${MAX_VALUES.toLocaleString("en")} values and ${MAX_DEPTH} levels`,
  "Take only what the model needs, with `Pick<>` or `Omit<>`. A generic type may hold itself only with the same type arguments.",
];

/** What reading one parameter or result may cost. */
export class Budget {
  private left = 0;

  /** Runs `read` with a full budget, against which the tracer's work counts too. */
  run<T>(tracer: Tracer, output: boolean, read: () => T): T {
    this.left = output ? MAX_OUTPUT_VALUES : MAX_VALUES;
    tracer.onSteps = (steps) => this.spend(steps / STEPS_PER_VALUE);
    try {
      return read();
    } finally {
      tracer.onSteps = undefined;
    }
  }

  /** Throws `ReadAborted` once the budget is spent. */
  spend(values: number): void {
    if ((this.left -= values) < 0) throw new ReadAborted();
  }
}
