import type { ToolDefinition } from "../call/tool-definition.js";
import { type PlannedTool, planTools, tooManyTools, type ToolProblem } from "./plan-tools.js";
import { TARGET_RULES } from "./targets.js";

export type { ToolProblem };

/** An API, with or without its strict mode. */
export type Target = keyof typeof TARGET_RULES;

/** The targets that `checkTarget` knows. */
export const TARGETS = Object.keys(TARGET_RULES) as readonly Target[];

/** What is changed in a tool that is sent. */
function changesTo(
  { definition, wireName, moved, renames, refused }: PlannedTool,
  provider: string,
): ToolProblem[] {
  const tool = definition.name;
  const changes = moved.map(({ pointer, notes }) => ({
    pointer,
    message: `tool \`${tool}\` can tell ${provider} this only in a description: ${notes.join("; ")}.`,
    remedy: "Calls are still checked against the whole schema, so no change is needed.",
  }));
  for (const { name, pointer } of refused) {
    changes.push({
      pointer,
      message: `tool \`${tool}\` has a property name that ${provider} refuses, so the model knows \`${name}\` as \`${renames.get(name)}\`.`,
      remedy: "Use a name of at most 64 letters, digits and underscores.",
    });
  }
  if (wireName !== tool) {
    changes.unshift({
      pointer: "",
      message: `tool \`${tool}\` has a name that ${provider} refuses, so the model knows it as \`${wireName}\`.`,
      remedy: "Use a name of at most 64 letters, digits and underscores that starts with a letter.",
    });
  }
  // A type that is used twice is written twice.
  const distinct = new Map(changes.map((change) => [change.pointer + change.message, change]));
  return [...distinct.values()].map((change) => ({ tool, severity: "warning", ...change }));
}

/** What a provider would refuse (errors) or lose (warnings) if it got `definitions` in one request. */
export function checkTarget(target: Target, definitions: readonly ToolDefinition[]): ToolProblem[] {
  const plan = planTools(definitions, TARGET_RULES[target]);
  const excess = tooManyTools(plan);
  return [
    ...plan.problems.map(({ definition, ...problem }) => problem),
    ...plan.tools.flatMap((tool) => changesTo(tool, plan.rules.provider)),
    ...(excess ? [excess] : []),
  ];
}
