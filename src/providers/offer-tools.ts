import { cached } from "../json/cached.js";
import type { JsonSchema } from "../json/json.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { planTools, tooManyTools, type ToolPlan, type ToolProblem } from "../dialects/plan-tools.js";
import type { TargetRules } from "../dialects/targets.js";
import { oneLine } from "../display/control-codes.js";

/** How tools are offered to a provider. */
export interface OfferOptions {
  /**
   * Hears of each tool that is left out, or is not strict though `strict` is set. It hears of each once.
   * The default is `console.warn`.
   */
  readonly onWarning?: ((problem: ToolProblem) => void) | undefined;
  /** The most tools that a request may hold, for a server whose limit is not the provider's. */
  readonly maxTools?: number | undefined;
}

/** Whether to use the provider's strict mode. */
export interface StrictOption {
  /** Has the provider hold the model to each schema. A tool that cannot be strict is sent non-strict. */
  readonly strict?: boolean | undefined;
}

type Listener = NonNullable<OfferOptions["onWarning"]>;

/** What each listener has heard about each schema. A loop offers the same tools on every step. */
const heard = new WeakMap<Listener, WeakMap<JsonSchema, Set<string>>>();

function warnOnConsole({ message, pointer, remedy }: ToolProblem): void {
  // The names in it may come from another party's server.
  const line = `toolcrib: ${message}${pointer && ` (at ${pointer})`} ${remedy}`;
  console.warn(oneLine(line));
}

function isNews(listener: Listener, schema: JsonSchema, message: string): boolean {
  const bySchema = cached(heard, listener, () => new WeakMap());
  const messages = cached(bySchema, Object(schema) as JsonSchema, () => new Set());
  const isNew = !messages.has(message);
  messages.add(message);
  return isNew;
}

/**
 * Plans the tools of a request and passes on its warnings. Throws if there are too many: dropping some would
 * hide them from the model. `said` lets a model stay quiet about a box that rebuilds its schemas on each step.
 */
export function offerTools(
  definitions: readonly ToolDefinition[],
  rules: TargetRules,
  { onWarning = warnOnConsole, maxTools }: OfferOptions,
  said = new Set<string>(),
): ToolPlan {
  const plan = planTools(definitions, rules);
  const excess = tooManyTools(plan, maxTools);
  if (excess) {
    throw new RangeError(`${excess.message} ${excess.remedy} If your server takes more, set \`maxTools\`.`);
  }
  for (const { definition, ...problem } of plan.problems) {
    if (!said.has(problem.message) && isNews(onWarning, definition.parameters, problem.message))
      onWarning(problem);
    said.add(problem.message);
  }
  return plan;
}
