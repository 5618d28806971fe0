import type { Around } from "../call/around.js";
import { checkPolicy } from "../call/check-policy.js";
import type { Policy } from "../call/policy.js";
import type { AddedTool } from "./added-tool.js";
import { ExtendedBox } from "./extended-box.js";
import { MappedBox, type Mapping } from "./mapped-box.js";
import { toOwnBox, type ToolSource } from "./to-tool-box.js";
import type { ToolBox } from "./tool-box.js";

/** What a wrapper changes about its source. Its policy sees each tool as the wrapper lists it. */
export interface WrapperOptions extends Policy, Mapping {
  /** Stands around each whole call: before parsing, and before the middleware and the approvers of every level. */
  readonly around?: Around | undefined;
  /** Tools to add, which can call those of the source. */
  readonly tools?: readonly AddedTool[] | undefined;
  /** The names of the source's tools to offer. The others are left to the added tools. The default is all. */
  readonly offer?: readonly string[] | undefined;
  /** Replaces what the source says about its tools as a whole. */
  readonly description?: string | undefined;
}

const TYPES = {
  mapTool: "function",
  sourceName: "function",
  isPure: "boolean",
  around: "function",
  description: "string",
};

/**
 * Wraps a source, to hide, rename, describe or add tools, or to put a policy around them.
 *
 * @example
 * const guarded = wrapped(files, { needsApproval: ({ name }) => name === "delete" });
 */
export function wrapped(source: ToolSource, options: WrapperOptions): ToolBox {
  const policy = checkPolicy(options, "wrapped", [...Object.keys(TYPES), "tools", "offer"]);
  const { around, tools = [], offer } = options;
  for (const [key, type] of Object.entries(TYPES)) {
    const value = options[key as keyof typeof TYPES];
    if (value !== undefined && typeof value !== type)
      throw new TypeError(`wrapped: \`${key}\` must be a ${type}.`);
  }
  if (!Array.isArray(tools)) throw new TypeError("wrapped: `tools` must be an array of tools.");
  if (offer !== undefined && !(Array.isArray(offer) && offer.every((name) => typeof name === "string")))
    throw new TypeError("wrapped: `offer` must be an array of tool names.");

  const box = toOwnBox(source);
  const extended = tools.length > 0 || offer ? new ExtendedBox(box, offer, tools) : box;
  return new MappedBox(extended, options, around ? { ...policy, around } : policy);
}
