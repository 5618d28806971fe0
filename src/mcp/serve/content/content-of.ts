import type { InputRequiredResult } from "@modelcontextprotocol/server";
import { NOT_SHOWN } from "../../../call/to-result.js";
import type { ToolDefinition } from "../../../call/tool-definition.js";
import type { ToolResult, ToolSuccess } from "../../../call/tool-result.js";
import { isObject } from "../../../json/json.js";
import { entryNamed, findResource, promptsOf, resourcesOf, targetOf } from "./catalog.js";
import { complete } from "./complete.js";
import type { ContentProvider, Handler, Result } from "./handler.js";
import { promptMessages } from "./prompt-messages.js";
import { RequestError } from "./request-error.js";
import { listedMimeType, resourceContents } from "./resource-contents.js";
import { promptArguments } from "./text-arguments.js";

function listed({ name, description, annotations, icons, meta }: ToolDefinition): Result {
  return { name, title: annotations?.title, description: description || undefined, icons, _meta: meta };
}

function adding(key: string, list: () => readonly object[]): Handler {
  return async (params, _context, next) => {
    const theirs = await next();
    return params.cursor === undefined ? { ...theirs, [key]: [list(), theirs[key]].flat() } : theirs;
  };
}

function resultOf(
  outcome: ToolResult | InputRequiredResult,
  convert: (result: ToolSuccess) => Result,
): Result {
  if ("resultType" in outcome) return outcome;
  if (!outcome.ok) throw RequestError.of(outcome);
  if (outcome.text === NOT_SHOWN) throw new RequestError("The result could not be written.", "server");
  return { ...convert(outcome), _meta: outcome.meta };
}

/** The handlers for listing and reading resources, by method. */
function resourceHandlers({ box, run }: ContentProvider): Record<string, Handler> {
  const list = (wantsTemplates: boolean, key: string): object[] =>
    resourcesOf(box)
      .filter(({ isTemplate }) => isTemplate === wantsTemplates)
      .map(({ definition, uri }) => ({
        ...listed(definition),
        [key]: uri,
        mimeType: listedMimeType(definition),
      }));
  return {
    "resources/list": adding("resources", () => list(false, "uri")),
    "resources/templates/list": adding("resourceTemplates", () => list(true, "uriTemplate")),
    async "resources/read"({ uri }, context, next) {
      const found = findResource(box, uri);
      if (!found) return next();
      return resultOf(await run(found.target, context), (result) => ({
        contents: resourceContents(String(uri), found.definition, result),
      }));
    },
  };
}

/** The handlers for listing and getting prompts, by method. */
function promptHandlers({ box, run }: ContentProvider): Record<string, Handler> {
  return {
    "prompts/list": adding("prompts", () =>
      promptsOf(box).map((prompt) => ({ ...listed(prompt), arguments: promptArguments(prompt.parameters) })),
    ),
    async "prompts/get"({ name, arguments: args = {} }, context, next) {
      const entry = entryNamed(box, "prompt", name);
      if (!entry || !isObject(args)) return next();
      return resultOf(await run(targetOf(entry, Object.entries(args)), context), (result) => ({
        description: entry.definition.description || undefined,
        messages: promptMessages(result),
      }));
    },
  };
}

/** What a box offers beside tools. */
export interface OfferedContent {
  readonly hasResources: boolean;
  readonly hasPrompts: boolean;
  /** By method. */
  readonly handlers: Record<string, Handler>;
}

/** Finds out what a box offers beside tools, and makes the handlers for just that. */
export function contentOf(provider: ContentProvider): OfferedContent {
  const hasResources = resourcesOf(provider.box).length > 0;
  const hasPrompts = promptsOf(provider.box).length > 0;
  const handlers: Record<string, Handler> = {
    ...(hasResources && resourceHandlers(provider)),
    ...(hasPrompts && promptHandlers(provider)),
    ...((hasResources || hasPrompts) && { "completion/complete": complete(provider) }),
  };
  return { hasResources, hasPrompts, handlers };
}
