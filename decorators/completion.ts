/* eslint-disable @typescript-eslint/no-explicit-any -- lets a user name the types of `this` and of their own data */
import { lazyParser } from "../src/arguments/lazy-parser.js";
import type { ToolContext } from "../src/call/tool-settings.js";
import { isObject } from "../src/json/json.js";
import { checkOptionKeys } from "../src/json/option-keys.js";
import type { PreparedTool } from "./marks.js";

/** What a completion knows. `data` is the caller, as in a tool. */
export interface CompletionContext<Data = any> extends Pick<ToolContext<Data>, "data" | "signal"> {
  /** The other arguments that the user has filled in so far. They are not validated. */
  readonly args: Readonly<Record<string, string>>;
}

type Suggestions = readonly (string | number)[];

/** Suggests values for an argument, from what the user has typed. Its `this` is the instance of the class. */
export type Completer = (
  this: any,
  typed: string,
  context: CompletionContext,
) => Suggestions | Promise<Suggestions>;

/** The setting that a resource and a prompt share. */
export interface CompletionOptions {
  /** A function for each argument that needs one. Literal unions, enums and booleans need none. */
  readonly complete?: Readonly<Record<string, Completer>> | undefined;
}

interface Request {
  readonly argument: string;
  readonly typed: string;
  readonly args: CompletionContext["args"];
}

/**
 * The call that runs the `complete` functions of a resource or a prompt, if it has any. It has the owner's name and
 * method, so that whatever hides or guards the owner holds for it too.
 */
export function completionOf(owner: PreparedTool): PreparedTool[] {
  const { complete, timeoutMs } = owner.options as CompletionOptions & PreparedTool["options"];
  if (complete === undefined) return [];
  const { output: _, ...definition } = owner.definition;
  const label = `The ${definition.kind} \`${definition.name}\`: \`complete\``;
  if (!isObject(complete) || !Object.values(complete).every((one) => typeof one === "function"))
    throw new TypeError(`${label} must have a function for each argument, as in { id: (typed) => [] }.`);
  checkOptionKeys(complete, Object.keys(definition.parameters.properties ?? {}), label);

  const text = { type: "string" };
  const args = { type: "object", additionalProperties: text };
  const properties = { argument: { enum: Object.keys(complete) }, typed: text, args };
  const parameters = { type: "object", properties, required: Object.keys(properties) };
  const completion: PreparedTool = {
    side: "completion",
    method: owner.method,
    definition: { ...definition, parameters },
    parser: lazyParser({ parameters }),
    options: { timeoutMs },
    bind: (request, context) => [request, context],
    run(instance, params) {
      const [{ argument, typed, args }, { data, signal }] = params as [Request, ToolContext];
      return complete[argument]?.call(instance, typed, { args, data, signal });
    },
  };
  return Object.keys(complete).length > 0 ? [completion] : [];
}
