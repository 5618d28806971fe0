import type { Binding } from "../src/arguments/generated-format.js";
import type { ToolContext } from "../src/call/tool-settings.js";

/** A value that comes from the call's `data`. */
interface Supplied {
  readonly name: string;
  readonly optional?: true | undefined;
}

/** The values to call a function with. Throws if the caller has not supplied a required value. */
export function bindParameters(
  tool: string,
  bindings: readonly Binding[],
  args: Record<string, unknown>,
  context: ToolContext,
): unknown[] {
  let params: unknown[] = [];
  for (const { from, name = "", key = name, optional, members } of bindings) {
    if (from === "rest") params = params.concat(valueAt(args, key) ?? []);
    else if (from === "signal") params.push(context.signal);
    else if (from === "injected") params.push(suppliedValue(tool, { name: key, optional }, context));
    else {
      const isAbsent = optional && Object.keys(args).length === 0;
      const sent = from === "property" ? valueAt(args, key) : isAbsent ? undefined : args;
      const value = from === "context" ? context : sent;
      params.push(members && value ? withMembers(tool, value, members, context) : value);
    }
  }
  return params;
}

/** A copy, because the model's arguments also go to the history and to logs. */
function withMembers(
  tool: string,
  value: object,
  members: readonly Supplied[],
  context: ToolContext,
): object {
  const { signal, progress } = context;
  const copy =
    value === context
      ? { signal, progress }
      : (Object.create(Object.getPrototypeOf(value) as object) as object);
  const supplied = members.map((member) => [member.name, suppliedValue(tool, member, context)] as const);
  return Object.defineProperties(copy, {
    ...Object.getOwnPropertyDescriptors(value),
    ...Object.getOwnPropertyDescriptors(
      Object.fromEntries(supplied.filter(([, each]) => each !== undefined)),
    ),
  });
}

function suppliedValue(tool: string, { name, optional }: Supplied, { data }: ToolContext): unknown {
  const value = valueAt(data, name);
  if (value !== undefined || optional) return value;
  const message = `Tool \`${tool}\` did not run: its \`${name}\` is Injected, and the call has no \`data.${name}\`. Pass { data: { ${name} } } with the call, or make it optional.`;
  throw Object.assign(new Error(message), { missingData: name });
}

// An absent value named `constructor` or `valueOf` must not get what every object inherits.
function valueAt(holder: unknown, key: string): unknown {
  if (holder === undefined || holder === null) return undefined;
  return key in Object.prototype && !Object.hasOwn(holder, key)
    ? undefined
    : (holder as Record<string, unknown>)[key];
}
