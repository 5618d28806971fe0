import type { Binding } from "../src/arguments/generated-format.js";
import type { ToolContext } from "../src/call/tool-settings.js";

/** The values to call a function with. Throws if the caller has not supplied a required `Injected` value. */
export function bindParameters(
  tool: string,
  bindings: readonly Binding[],
  args: Record<string, unknown>,
  context: ToolContext,
): unknown[] {
  let params: unknown[] = [];
  for (const { from, name = "", key = name, optional } of bindings) {
    if (from === "arguments") params.push(optional && Object.keys(args).length === 0 ? undefined : args);
    else if (from === "property") params.push(valueAt(args, key));
    else if (from === "rest") params = params.concat(valueAt(args, key) ?? []);
    else if (from === "context") params.push(context);
    else if (from === "signal") params.push(context.signal);
    else {
      const value = valueAt(context.data, name);
      if (value === undefined && !optional) throw missingValue(tool, name);
      params.push(value);
    }
  }
  return params;
}

// An absent value named `constructor` or `valueOf` must not get what every object inherits.
function valueAt(holder: unknown, key: string): unknown {
  if (holder === undefined || holder === null) return undefined;
  return key in Object.prototype && !Object.hasOwn(holder, key)
    ? undefined
    : (holder as Record<string, unknown>)[key];
}

function missingValue(tool: string, name: string): Error {
  return new Error(
    `Tool \`${tool}\` did not run: its parameter \`${name}\` is Injected, and the call has no \`data.${name}\`. Pass { data: { ${name} } } with the call, or make the parameter optional.`,
  );
}
