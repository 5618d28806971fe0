import type { GeneratedTool } from "../src/arguments/generated-format.js";
import { lazyParser } from "../src/arguments/lazy-parser.js";
import type { ExecutableTool } from "../src/call/call.js";
import type { ToolOptions } from "../src/call/tool-settings.js";
import { generatedSource } from "../src/toolbox/input-source.js";
import { shapeOfPlan } from "../src/output/shape.js";
import { definitionOf } from "../src/toolbox/tool-options.js";
import { bindParameters } from "./bind-parameters.js";
import { shapeOfHidePlan } from "./format-2-shape.js";

/** Builds the parts of a tool that do not depend on an instance. */
export function toExecutable(generated: GeneratedTool, options: ToolOptions): Omit<ExecutableTool, "invoke"> {
  const { name = generated.name, description = generated.description } = options;
  const { bindings, result, classes, hidden } = generated;
  // `toText` replaces the JSON that the return type describes.
  const output = options.toText && !options.keepJson ? undefined : generated.output;
  const soleName = bindings.find((binding) => binding.from === "arguments")?.name;
  const source = generatedSource(generated);
  const { exampleRequests = generated.exampleRequests } = options;
  const listed = { ...options, ...(exampleRequests && { exampleRequests }) };
  return {
    definition: definitionOf({ parameters: source.parameters, name, description, output }, listed),
    parser: lazyParser({ ...source, soleName }),
    options,
    bindings,
    bind: (args, context) => bindParameters(name, bindings, args as Record<string, unknown>, context),
    shape: result ? shapeOfPlan(result, classes) : hidden && shapeOfHidePlan(hidden),
  };
}
