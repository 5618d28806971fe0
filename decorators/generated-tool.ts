import { FORMAT, type Binding, type GeneratedTool } from "../src/arguments/generated-format.js";
import { lazyParser } from "../src/arguments/lazy-parser.js";
import type { ExecutableTool } from "../src/call/call.js";
import { ToolError } from "../src/call/tool-error.js";
import { definitionOf } from "../src/toolbox/tool-options.js";
import type { ToolContext, ToolOptions } from "../src/call/tool-settings.js";
import { parameterNames } from "./parameter-names.js";

/** Shorter names are a minifier's, and say nothing about the source. */
const SHORTEST_REAL_NAME = 3;

/** The error for schemas that are missing or stale. */
export function notReady(problem: string): ToolError {
  return new ToolError(
    "definitions-not-ready",
    `${problem}. Run \`npx toolcrib generate\`, then build again.`,
  );
}

/** The schemas, if they were generated in a format that this version reads. */
export function generatedOrThrow<T extends { readonly format: number }>(
  schemas: T | undefined,
  owner: string,
): T {
  if (typeof schemas?.format !== "number") throw notReady(`${owner} has no generated schemas`);
  if (schemas.format === FORMAT) return schemas;
  throw new ToolError(
    "definitions-not-ready",
    `The schemas of ${owner} have format ${schemas.format}, and this toolcrib reads format ${FORMAT}. Upgrade toolcrib, or run \`npx toolcrib generate\` with this version.`,
  );
}

/** Throws if a function's source has a generated parameter at another position: it would get another's value. */
export function checkParameterOrder({ name, bindings }: GeneratedTool, fn: unknown, owner: string): void {
  if (bindings.length === 0) return;
  parameterNames(fn).forEach((parameter, position) => {
    if (
      parameter === undefined ||
      parameter.length < SHORTEST_REAL_NAME ||
      bindings[position]?.name === parameter
    )
      return;
    if (bindings.some((binding) => binding.name === parameter)) {
      throw notReady(
        `The schemas of ${owner} are stale: parameter \`${parameter}\` of tool \`${name}\` has moved`,
      );
    }
  });
}

/** All of a generated tool that does not depend on an instance. */
export function toExecutable(generated: GeneratedTool, options: ToolOptions): Omit<ExecutableTool, "invoke"> {
  const { name = generated.name, description = generated.description } = options;
  const { bindings } = generated;
  // `toText` replaces the JSON that the return type describes.
  const output = options.toText && !options.keepJson ? undefined : generated.output;
  const isWhole = bindings.length === 1 && bindings[0]?.from === "arguments" && !bindings[0].optional;
  const soleName = bindings.find((binding) => binding.from === "arguments")?.name;
  return {
    definition: definitionOf({ ...generated, name, description, output }, options),
    parser: lazyParser({ ...generated, isGenerated: true, soleName }),
    options,
    bind: isWhole
      ? (value) => [value]
      : (value, context) => bind(bindings, value as Record<string, unknown>, context),
  };
}

function bind(bindings: readonly Binding[], args: Record<string, unknown>, context: ToolContext): unknown[] {
  let params: unknown[] = [];
  for (const { from, name = "", key = name, optional } of bindings) {
    if (from === "arguments") params.push(optional && Object.keys(args).length === 0 ? undefined : args);
    else if (from === "context") params.push(context);
    else {
      // An absent parameter named `constructor` or `valueOf` must not get what every object inherits.
      const value =
        typeof args[key] === "function" || (key === "__proto__" && !Object.hasOwn(args, key))
          ? undefined
          : args[key];
      if (from === "property") params.push(value);
      else if (value !== undefined) params = params.concat(value);
    }
  }
  return params;
}
