import type { ToolDefinition } from "../call/tool-definition.js";
import { type Converted, convertSchema } from "./convert-schema.js";
import { SchemaProblem } from "./schema-node.js";
import type { Budget } from "./strict-limits.js";
import type { TargetRules } from "./targets.js";
import { mapNames, type NameMap } from "./tool-names.js";

/** Something about a tool that a provider refuses or loses. */
export interface ToolProblem {
  /** The tool's own name. */
  readonly tool: string;
  /** `error`: the tool cannot be sent. `warning`: it is sent in a weaker form. */
  readonly severity: "error" | "warning";
  /** The JSON Pointer of the place in the tool's `parameters`. It is empty for the tool as a whole. */
  readonly pointer: string;
  readonly message: string;
  readonly remedy: string;
}

/** A tool as a provider gets it. */
export interface PlannedTool extends Converted {
  readonly definition: ToolDefinition;
  readonly wireName: string;
  readonly strict: boolean;
}

/** The tools of one request. */
export interface ToolPlan {
  readonly definitions: readonly ToolDefinition[];
  readonly rules: TargetRules;
  readonly names: NameMap;
  readonly tools: readonly PlannedTool[];
  /** The tools that are left out, or are not strict though they should be. */
  readonly problems: readonly (ToolProblem & { readonly definition: ToolDefinition })[];
}

/** Makes a function that subtracts a tool's cost from `budget`, or gives the problem if the cost exceeds what is left. */
function budgetTracker(budget: Budget = {}): (cost: Budget) => SchemaProblem | undefined {
  const left = new Map(Object.entries(budget));
  return (cost) => {
    for (const [what, amount] of left) {
      if ((cost[what] ?? 0) <= amount) continue;
      return new SchemaProblem(
        "",
        `a request may hold only ${budget[what]} ${what} in strict mode`,
        "List the tools that most need strict mode first, or send fewer.",
      );
    }
    for (const [what, amount] of left) left.set(what, amount - (cost[what] ?? 0));
    return undefined;
  };
}

/** Decides how each tool is sent. One with a broken schema is left out, since it would fail the whole request. */
export function planTools(definitions: readonly ToolDefinition[], rules: TargetRules): ToolPlan {
  const names = mapNames(
    definitions.map(({ name }) => name),
    rules.names,
  );
  const spend = budgetTracker(rules.budget);
  const tools: PlannedTool[] = [];
  const problems: ToolPlan["problems"][number][] = [];

  for (const definition of definitions) {
    const { name: tool, parameters } = definition;
    const report = (severity: ToolProblem["severity"], outcome: string, why: SchemaProblem): void => {
      const message = `tool \`${tool}\` ${outcome}: ${why.message}.`;
      problems.push({ definition, tool, severity, pointer: why.pointer, message, remedy: why.remedy });
    };
    const loose = convertSchema(parameters, rules.dialect);
    if (loose instanceof SchemaProblem) {
      report("error", `is not sent to ${rules.provider}, because its schema is not valid`, loose);
      continue;
    }
    let strict = rules.strict && convertSchema(parameters, rules.strict);
    if (strict && !(strict instanceof SchemaProblem)) strict = spend(strict.cost) ?? strict;
    if (strict instanceof SchemaProblem) {
      report("warning", `is sent to ${rules.provider} non-strict`, strict);
      strict = undefined;
    }
    tools.push({
      ...(strict ?? loose),
      definition,
      wireName: names.toWire(tool),
      strict: strict !== undefined,
    });
  }
  return { definitions, rules, names, tools, problems };
}

/** The problem of a request with more tools than `limit`. It names the first one too many. */
export function tooManyTools({ tools, rules }: ToolPlan, limit = rules.maxTools): ToolProblem | undefined {
  const first = limit === undefined ? undefined : tools[limit];
  return (
    first && {
      tool: first.definition.name,
      severity: "error",
      pointer: "",
      message: `${rules.provider} takes at most ${limit} tools in a request, and there are ${tools.length}.`,
      remedy: "Send fewer at a time, for example with `filtered`.",
    }
  );
}
