import { cached } from "../json/cached.js";
import type { JsonSchema } from "../json/json.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { planTools, tooManyTools, type ToolPlan, type ToolProblem } from "../dialects/plan-tools.js";
import type { TargetRules } from "../dialects/targets.js";
import { oneLine } from "../display/control-codes.js";

/** How tools are offered to a provider. */
export interface OfferOptions {
  /**
   * Called once for each tool that is left out, or is not strict though `strict` is set.
   * The default is `console.warn`.
   */
  readonly onWarning?: ((problem: ToolProblem) => void) | undefined;
  /** The most tools that a request may hold, for a server whose limit is not the provider's. */
  readonly maxTools?: number | undefined;
}

/** Whether to use the provider's strict mode. */
export interface StrictOption {
  /** Makes the provider constrain the model's arguments to each schema. A tool that cannot be strict is sent non-strict. */
  readonly strict?: boolean | undefined;
}

type Listener = NonNullable<OfferOptions["onWarning"]>;

/** The warnings that each listener has had, by schema. A loop offers the same tools on every step. */
const reported = new WeakMap<Listener, WeakMap<JsonSchema, Set<string>>>();

function warnOnConsole({ message, pointer, remedy }: ToolProblem): void {
  // The names in it may come from another party's server.
  const line = `toolcrib: ${message}${pointer && ` (at ${pointer})`} ${remedy}`;
  console.warn(oneLine(line));
}

function isFirstReport(listener: Listener, schema: JsonSchema, message: string): boolean {
  const bySchema = cached(reported, listener, () => new WeakMap());
  const messages = cached(bySchema, Object(schema) as JsonSchema, () => new Set());
  const isNew = !messages.has(message);
  messages.add(message);
  return isNew;
}

/**
 * Plans the tools of a request and passes on its warnings. Throws if there are too many: dropping some would
 * hide them from the model. `warned` prevents repeats for a toolbox that rebuilds its schemas on each step.
 */
export function offerTools(
  definitions: readonly ToolDefinition[],
  rules: TargetRules,
  { onWarning = warnOnConsole, maxTools }: OfferOptions,
  warned = new Set<string>(),
): ToolPlan {
  const plan = planTools(definitions, rules);
  const excess = tooManyTools(plan, maxTools);
  if (excess) {
    throw new RangeError(`${excess.message} ${excess.remedy} If your server takes more, set \`maxTools\`.`);
  }
  for (const { definition, ...problem } of plan.problems) {
    if (!warned.has(problem.message) && isFirstReport(onWarning, definition.parameters, problem.message))
      onWarning(problem);
    warned.add(problem.message);
  }
  return plan;
}
