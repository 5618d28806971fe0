// A definition whose description tells of other tools, as that of `run_code` declares them. A wrapper outside it
// has it written again, so that it does not name a tool that is hidden, or one by its old name.
import type { View } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { equalJson } from "../json/json.js";

/** Not enumerable, so that no model or client is sent it. */
const REWRITE = /* @__PURE__ */ Symbol.for("toolcrib.rewrite");
/** How many lists a description is kept for: the source's own, and what the wrappers outside make of it. */
const KEPT_DESCRIPTIONS = 8;

type Show = View["show"];
type Rewrite = (outer: Show) => ToolDefinition | undefined;

/** Gives `definition` with the description of a list of tools. */
export function describedBy(
  definition: ToolDefinition,
  describe: (tools: readonly ToolDefinition[]) => string,
): (tools: readonly ToolDefinition[]) => ToolDefinition {
  let kept: { tools: readonly ToolDefinition[]; definition: ToolDefinition }[] = [];
  return function forTools(tools): ToolDefinition {
    const known = kept.find((entry) => equalJson(entry.tools, tools));
    if (known) return known.definition;
    const rewrite: Rewrite = (outer) => forTools(tools.flatMap((tool) => outer(tool) ?? []));
    const made = withRewrite({ ...definition, description: describe(tools) }, rewrite);
    kept = [{ tools, definition: made }, ...kept.slice(0, KEPT_DESCRIPTIONS - 1)];
    return made;
  };
}

/** Gives `definition` with a description that calls the tools in `mentioned` by the names that they are shown under. */
export function mentioning(definition: ToolDefinition, mentioned: readonly ToolDefinition[]): ToolDefinition {
  return withRewrite({ ...definition }, (outer) => {
    const rewritten = rewriteOf(definition)?.(outer) ?? definition;
    const names = new Map(mentioned.map((tool) => [tool.name, outer(tool)?.name]));
    const description = rewritten.description.replace(/\w+(?:[.-]\w+)*/g, (word) => names.get(word) ?? word);
    return { ...rewritten, description };
  });
}

/** `show(definition)`, with any tools that its description tells of shown in the same way. */
export function showDescribed(definition: ToolDefinition, show: Show): ToolDefinition | undefined {
  const inner = rewriteOf(definition);
  if (!inner) return show(definition);
  const rewrite: Rewrite = (outer) => {
    const rewritten = inner((tool) => {
      const shown = show(tool);
      return shown && outer(shown);
    });
    return rewritten && show(rewritten);
  };
  const shown = rewrite((tool) => tool);
  return shown && withRewrite({ ...shown }, rewrite);
}

function rewriteOf(definition: ToolDefinition): Rewrite | undefined {
  return (definition as { [REWRITE]?: Rewrite })[REWRITE];
}

function withRewrite(definition: ToolDefinition, rewrite: Rewrite): ToolDefinition {
  return Object.defineProperty(definition, REWRITE, { value: rewrite });
}
