/* eslint-disable @typescript-eslint/no-explicit-any -- code must compile without declarations, and only `any` lets it */
import type { ToolCall } from "../call/policy.js";
import type { ToolResult } from "../call/tool-result.js";
import { isObject } from "../json/json.js";
import { nearest } from "../json/spelling.js";
import type { ToolTypes } from "../tool-types/tool-types.js";
import { toToolBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBoxOf } from "../toolbox/tool-box.js";
import { wrapped } from "../toolbox/wrapped.js";

type CallWith<Args> = Omit<ToolCall, "args"> & { readonly args: Args };

/** A policy for one tool. `Args` are its arguments as JSON carries them. */
export interface ToolRule<Args = any> {
  /** Demands approval for every call, or for some. `false` waives nothing. */
  readonly needsApproval?: boolean | ((call: CallWith<Args>) => boolean | Promise<boolean>) | undefined;
  /** Runs around each call, as a policy's middleware does. */
  readonly middleware?:
    | ((
        call: CallWith<Args>,
        next: (call?: { readonly args: Args }) => Promise<ToolResult>,
      ) => ToolResult | Promise<ToolResult>)
    | undefined;
}

type Rules<Tools> = {
  readonly [Name in keyof Tools]?: Tools[Name] extends { input: infer Args } ? ToolRule<Args> : never;
};

/**
 * Puts rules around single tools of `source`, by name and with typed arguments. Throws on a name that is no tool's.
 *
 * @example
 * withRules(new Desk(), { refund: { needsApproval: ({ args }) => args.cents > 10_000 } });
 */
export function withRules<const Source extends ToolSource>(
  source: Source,
  rules: NoInfer<Rules<ToolTypes<Source>>>,
): ToolBoxOf<Source>;
export function withRules(source: ToolSource, rules: unknown): unknown {
  if (!isObject(rules)) refuse("`rules` must be an object, with a rule under each tool's name.");
  const box = toToolBox(source);
  const names = new Set(box.definitions().map(({ name }) => name));
  const given = Object.entries(rules).filter(([, rule]) => rule !== undefined);
  const byName = new Map(given.map(([name, rule]) => [name, checkRule(name, rule, names)]));
  return wrapped(box, {
    needsApproval(call) {
      const { needsApproval = false } = byName.get(call.name) ?? {};
      return typeof needsApproval === "function" ? needsApproval(call) : needsApproval;
    },
    middleware: [
      (call, next) => {
        const middleware = byName.get(call.name)?.middleware;
        return middleware ? middleware(call, next) : next();
      },
    ],
  });
}

const TYPES = new Map([
  ["needsApproval", ["boolean", "function"]],
  ["middleware", ["function"]],
]);

// A rule that is misspelt would never hold, and without declarations the compiler cannot tell.
function checkRule(name: string, rule: unknown, names: ReadonlySet<string>): ToolRule {
  if (!names.has(name)) refuse(`there is no tool \`${name}\`.${suggestion(name, names)}`);
  if (!isObject(rule)) refuse(`the rule for \`${name}\` must be an object, such as { needsApproval: true }.`);
  for (const [key, value] of Object.entries(rule)) {
    const types = TYPES.get(key);
    if (!types)
      refuse(`the rule for \`${name}\` has the unknown key \`${key}\`.${suggestion(key, TYPES.keys())}`);
    if (value !== undefined && !types.includes(typeof value))
      refuse(`\`${key}\` in the rule for \`${name}\` must be a ${types.join(" or a ")}.`);
  }
  return rule;
}

function suggestion(word: string, known: Iterable<string>): string {
  const [guess] = nearest(word, known);
  return guess ? ` Did you mean \`${guess}\`?` : "";
}

function refuse(problem: string): never {
  throw new TypeError(`withRules: ${problem}`);
}
