import type { ResolvedTool } from "../../../call/call.js";
import type { SideKind, ToolDefinition } from "../../../call/tool-definition.js";
import { cached } from "../../../json/cached.js";
import { factsOf, OwnBox } from "../../../toolbox/own-box.js";
import { toOwnBox } from "../../../toolbox/to-tool-box.js";
import { matchUri, parseUriTemplate, variablesOf, type UriTemplate } from "../../uri-template.js";
import type { Target } from "../run-request.js";
import { argumentsFromText } from "./text-arguments.js";

/** No model reads a resource or a prompt unasked, and a page or a file is of no use once it is cut. */
const MAX_CONTENT_CHARS = 10_000_000;

/** A resource, a prompt or a completion, with the side box that it is called in. */
export interface Entry {
  readonly box: OwnBox;
  readonly definition: ToolDefinition;
}

/** A resource that a caller may see. */
export interface ResourceEntry {
  readonly definition: ToolDefinition;
  readonly uri: string;
  readonly template: UriTemplate;
  readonly isTemplate: boolean;
}

const resourceLists = /* @__PURE__ */ new WeakMap<readonly ToolDefinition[], readonly ResourceEntry[]>();

/** What a side box has for one URI, in which each name is unique. Prompts and their completions have no URI. */
class BoxAtUri extends OwnBox {
  constructor(
    private readonly side: OwnBox,
    private readonly uri: string | undefined,
  ) {
    super(factsOf(side));
  }

  definitions(): readonly ToolDefinition[] {
    return this.side.definitions().filter(({ uri }) => uri === this.uri);
  }

  protected findTool(name: string): ResolvedTool | undefined {
    return this.side.resolveTool(name, ({ uri }) => uri === this.uri);
  }
}

/** The prompts of a box. */
export function promptsOf(source: OwnBox): readonly ToolDefinition[] {
  return source.sideBox("prompt")?.definitions() ?? [];
}

/** The prompt, resource or completion that has a name and a URI. */
export function entryNamed(source: OwnBox, kind: SideKind, name: unknown, uri?: string): Entry | undefined {
  const side = source.sideBox(kind);
  const box = side && new BoxAtUri(toOwnBox(side), uri);
  const definition = typeof name === "string" ? box?.resolveTool(name)?.definition : undefined;
  return box && definition && { box, definition };
}

/** The resources of a box. Throws if two have one URI, or a wrapper has dropped one's. */
export function resourcesOf(source: OwnBox): readonly ResourceEntry[] {
  const definitions = source.sideBox("resource")?.definitions() ?? [];
  const names = new Map<string, string>();
  return cached(resourceLists, definitions, () =>
    definitions.map((definition) => {
      const { name, uri } = definition;
      if (uri === undefined)
        throw new TypeError(`The resource \`${name}\` has lost its URI. In mapTool, spread the definition.`);
      if (names.has(uri))
        throw new TypeError(
          `The resources \`${names.get(uri)}\` and \`${name}\` both have the URI ${uri}. Change one, or hide it with filtered().`,
        );
      names.set(uri, name);
      const template = parseUriTemplate(uri);
      return { definition, uri, template, isTemplate: variablesOf(template).length > 0 };
    }),
  );
}

/** The call of a resource or a prompt with arguments that came as text. */
export function targetOf({ box, definition }: Entry, texts: Iterable<readonly [string, unknown]>): Target {
  const { name, parameters } = definition;
  const input = argumentsFromText(parameters, texts);
  return { box, name, calledAs: name, input, defaultMaxChars: MAX_CONTENT_CHARS };
}

/** A fixed URI beats any template, and one template beats another that has less literal text. */
function specificity({ isTemplate, template: { start, path } }: ResourceEntry): number {
  return isTemplate
    ? path.reduce((length, { after }) => length + after.length, start.length)
    : Number.MAX_SAFE_INTEGER;
}

/** The resource that a URI names, and the call that reads it. */
export function findResource(
  source: OwnBox,
  uri: unknown,
): { definition: ToolDefinition; target: Target } | undefined {
  if (typeof uri !== "string") return undefined;
  const [best] = resourcesOf(source)
    .flatMap((entry) => {
      const values = matchUri(entry.template, uri);
      return values ? [{ entry, values }] : [];
    })
    .sort((left, right) => specificity(right.entry) - specificity(left.entry));
  const entry = best && entryNamed(source, "resource", best.entry.definition.name, best.entry.uri);
  return entry && { definition: entry.definition, target: { ...targetOf(entry, best.values), uri } };
}
