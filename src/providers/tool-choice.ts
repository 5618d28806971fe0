import type { ModelRequest, ToolChoice } from "../agent/model.js";
import type { ToolPlan } from "../dialects/plan-tools.js";

/** How one API writes a tool choice. */
export interface ChoiceFormat<Choice> {
  /** A request's choice, with its tool under the provider's name. It may keep other parts of `setting`. */
  write(choice: ToolChoice, setting: Choice | undefined): Choice;
  /** `setting` without the part that forces a call. */
  unforced(setting: Choice): Choice;
}

/**
 * The tool choice for one request. A forced choice in the model's settings holds for a run's first step only: sent
 * on every step, it would make the model call the tool again and again.
 */
export function chooseTools<Choice>(
  { toolChoice, step, messages }: ModelRequest,
  setting: Choice | undefined,
  format: ChoiceFormat<Choice>,
  plan: ToolPlan,
): Choice | undefined {
  if (typeof toolChoice === "string") return format.write(toolChoice, setting);
  if (toolChoice) {
    const tool = plan.tools.find(({ definition }) => definition.name === toolChoice.name);
    if (tool) return format.write({ name: tool.wireName }, setting);
    throw new RangeError(
      `toolChoice names \`${toolChoice.name}\`, which is not among the tools of this request.`,
    );
  }
  const isFirst = step === undefined ? messages.at(-1)?.role === "user" : step === 0;
  return isFirst || !setting ? setting : format.unforced(setting);
}
