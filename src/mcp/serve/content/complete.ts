import { isObject } from "../../../json/json.js";
import type { OwnBox } from "../../../toolbox/own-box.js";
import type { ToolDefinition } from "../../../call/tool-definition.js";
import { entryNamed, resourcesOf, targetOf } from "./catalog.js";
import type { ContentProvider, Handler, Result } from "./handler.js";
import { RequestError } from "./request-error.js";
import { listedValues } from "./text-arguments.js";

/** The most that MCP allows in one answer. */
const MAX_VALUES = 100;
const METHOD_NOT_FOUND = -32601;

function ownerOf(box: OwnBox, ref: unknown): ToolDefinition | undefined {
  if (!isObject(ref)) return undefined;
  if (ref.type === "ref/prompt") return entryNamed(box, "prompt", ref.name)?.definition;
  return resourcesOf(box).find(({ uri }) => uri === ref.uri)?.definition;
}

function completionOf(values: readonly string[]): Result {
  const total = values.length;
  return { completion: { values: values.slice(0, MAX_VALUES), total, hasMore: total > MAX_VALUES } };
}

/** Suggests values for an argument: those that its `complete` function gives, or else those that its type lists. */
export function complete({ box, run }: ContentProvider): Handler {
  return async ({ ref, argument, context: given }, context, next) => {
    const owner = ownerOf(box, ref);
    if (!owner) {
      return next().catch((error: { code?: number }) => {
        throw error.code === METHOD_NOT_FOUND
          ? new RequestError("There is no such prompt or resource.")
          : error;
      });
    }
    const { name, value: typed } = isObject(argument) ? argument : {};
    if (typeof name !== "string" || typeof typed !== "string")
      throw new RequestError("`argument` must have a `name` and a `value`, both strings.");

    const entry = entryNamed(box, "completion", owner.name, owner.uri);
    if (!entry || !listedValues(entry.definition.parameters, "argument").includes(name)) {
      const values = listedValues(owner.parameters, name);
      return completionOf(values.filter((value) => value.toLowerCase().startsWith(typed.toLowerCase())));
    }
    const input = { argument: name, typed, args: (isObject(given) && given.arguments) || {} };
    const result = await run({ ...targetOf(entry, []), input }, context);
    if ("resultType" in result) return result;
    if (!result.ok) throw RequestError.of(result);
    if (Array.isArray(result.json)) return completionOf(result.json.map(String));
    throw new TypeError(
      `\`complete.${name}\` of \`${owner.name}\` must return an array, within maxResultChars.`,
    );
  };
}
