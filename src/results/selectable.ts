import { lazyParser } from "../arguments/lazy-parser.js";
import { readInput } from "../arguments/parse/read-input.js";
import { Refusal } from "../arguments/refusal.js";
import type { Around } from "../call/around.js";
import { parseSettingsOf } from "../call/call-settings.js";
import { invalidArguments } from "../call/failures.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { canonicalText, isObject, type JsonSchema } from "../json/json.js";
import { MAX_UNCUT_CHARS } from "../output/outgoing.js";
import { mapSubschemas, subschemasOf } from "../schema/subschemas.js";
import type { OwnBox } from "../toolbox/own-box.js";
import { toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolBox } from "../toolbox/tool-box.js";
import { wrapped } from "../toolbox/wrapped.js";
import { fieldsOfSchema, fieldsOfShape, type Fields } from "./fields.js";
import { applySelection, outlineOf, selectionOf } from "./selection.js";

const MAX_PATHS = 1000;
const PATHS = { type: "array", items: { type: "string" } };
const pathsParser = /* @__PURE__ */ lazyParser({
  parameters: { type: "object", properties: { fields: { ...PATHS, maxItems: MAX_PATHS } } },
});

/** The fields of each tool that has been given the parameter, by its new `parameters`. */
const added = /* @__PURE__ */ new WeakMap<JsonSchema, Fields>();

/**
 * Lets the model ask for some fields of a result only. Each tool that returns objects of a known type also takes `fields`.
 *
 * @example
 * await selectable(issues).call("list", { state: "open", fields: ["items.id", "items.author.login"] });
 */
export function selectable(source: ToolSource): ToolBox {
  const box = toOwnBox(source);
  return wrapped(box, { mapTool: (tool) => withFields(tool, fieldsOfTool(box, tool)), isPure: true, around });
}

function fieldsOfTool(box: OwnBox, { name, output, kind }: ToolDefinition): Fields | undefined {
  if (kind) return undefined;
  const tool = box.resolveTool(name)?.tool;
  // The model reads the text of `toText`, which has no fields.
  if (tool && "invoke" in tool && tool.options.toText) return undefined;
  if (output) return fieldsOfSchema(output);
  return tool && "invoke" in tool && tool.shape ? fieldsOfShape(tool.shape) : undefined;
}

function withFields(tool: ToolDefinition, fields: Fields | undefined): ToolDefinition {
  const { parameters, output } = tool;
  const own = isObject(parameters.properties) ? parameters.properties : {};
  // In a record or a union, `fields` may be the tool's own without being declared here.
  const isPlain =
    !parameters.$ref &&
    !parameters.patternProperties &&
    !isObject(parameters.additionalProperties) &&
    subschemasOf(parameters, "value").length === 0;
  if (!fields?.named.size || !isPlain || Object.hasOwn(own, "fields")) return tool;
  const description = `Return only these fields, a.b for nested ones: ${outlineOf(fields)}`;
  const extended = { ...parameters, properties: { ...own, fields: { ...PATHS, description } } };
  added.set(extended, fields);
  return { ...tool, parameters: extended, ...(output && { output: withoutRequired(output) }) };
}

function withoutRequired({ required: _, oneOf, ...schema }: JsonSchema): JsonSchema {
  // Without `required`, a value may match several members.
  return mapSubschemas({ ...(oneOf ? { anyOf: oneOf } : {}), ...schema }, withoutRequired);
}

const around: Around = async ({ name, input, definition, settings }, next) => {
  const fields = added.get(definition.parameters);
  const parseSettings = parseSettingsOf(settings);
  const read = fields && readInput(input, parseSettings, true);
  if (!fields || !read || read instanceof Refusal || !isObject(read.value) || !("fields" in read.value))
    return next();

  const { fields: given, ...rest } = read.value;
  const parsed = await (await pathsParser()).parse({ fields: given ?? undefined }, parseSettings);
  if (!parsed.ok) return invalidArguments(name, parsed, {});
  const { fields: paths = [] } = parsed.json as { fields?: string[] };
  const { selection, issues } = selectionOf(fields, paths);
  if (issues.length > 0) return invalidArguments(name, { issues }, {});

  const result = await next({
    // Only text can carry an integer past 2^53.
    input: read.hasLongInteger && !read.mayBeRounded ? canonicalText(rest) : rest,
    maxResultChars: paths.length > 0 ? Math.max(settings.maxResultChars, MAX_UNCUT_CHARS) : undefined,
  });
  if (!result.ok) return result;
  const repairs = [...read.repairs, ...parsed.repairs, ...result.repairs];
  const isSelected = paths.length > 0 && typeof result.json === "object";
  return { ...result, repairs, ...(isSelected && { json: applySelection(result.json ?? null, selection) }) };
};
