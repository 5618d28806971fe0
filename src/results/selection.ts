// The paths that a model has asked for: telling it which there are, checking them, and applying them.
import type { Issue } from "../arguments/issue.js";
import { cached } from "../json/cached.js";
import { isObject, setOwn, type Json, type JsonObject } from "../json/json.js";
import { listed, shorten } from "../json/shorten.js";
import { nearest } from "../json/spelling.js";
import type { Fields } from "./fields.js";

/** About how many characters of field names a definition gets. A refusal names those that did not fit. */
const MAX_OUTLINE = 200;
const MAX_OUTLINE_DEPTH = 4;

/** The members to keep of an object. With `isWhole` all are kept. */
export interface Selection {
  readonly fields: Fields;
  readonly members: Map<string, Selection>;
  isWhole: boolean;
}

/** The names of the fields, as deep as they fit: `total, items(id, author(login))`. */
export function outlineOf(fields: Fields): string {
  const outline = ({ named }: Fields, depth: number): string =>
    listed(
      [...named],
      ([name, child]) =>
        depth > 1 && child().named.size > 0 ? `${name}(${outline(child(), depth - 1)})` : name,
      MAX_OUTLINE,
    );
  let fitting = outline(fields, 1);
  for (let depth = 2; depth <= MAX_OUTLINE_DEPTH; depth++) {
    const deeper = outline(fields, depth);
    if (deeper.length > MAX_OUTLINE) break;
    fitting = deeper;
  }
  return fitting;
}

/** The selection for paths such as `items.author.login`, and an issue for each that leads nowhere. */
export function selectionOf(
  fields: Fields,
  paths: readonly string[],
): { selection: Selection; issues: Issue[] } {
  const selection: Selection = { fields, members: new Map(), isWhole: false };
  const issues = paths.flatMap((path, index): Issue[] => {
    const message = select(selection, path);
    return message === undefined ? [] : [{ path: ["fields", index], message }];
  });
  return { selection, issues };
}

/** The selected parts of a result's JSON. */
export function applySelection(json: Json, selection: Selection): Json {
  if (selection.isWhole) return json;
  if (Array.isArray(json)) return json.map((item) => applySelection(item, selection));
  if (!isObject(json)) return json;
  const { members, fields } = selection;
  const keys = Object.keys(json);
  // What has none of the type's fields was put there by a serializer or middleware, and all of it may be needed.
  if (fields.named.size > 0 && !keys.some((key) => fields.named.has(key) || members.has(key))) return json;
  const kept: JsonObject = {};
  for (const key of keys) {
    const member = members.get(key);
    if (member) setOwn(kept, key, applySelection(json[key] as Json, member));
  }
  return kept;
}

/** Adds a path to a selection, or says what is wrong with it. */
function select(root: Selection, path: string): string | undefined {
  const steps = path.split(".");
  let selection = root;
  for (let at = 0; at < steps.length;) {
    const { named, other } = selection.fields;
    // A name may have dots of its own, as `@odata.count` does.
    const dotted = [...named.keys()].find(
      (key) => key.includes(".") && key.split(".").every((step, offset) => steps[at + offset] === step),
    );
    const name = dotted ?? steps[at] ?? "";
    const fields = named.get(name)?.() ?? other(name);
    if (!fields) return unknownField(steps.slice(0, at), name, [...named.keys()]);
    selection = cached(selection.members, name, () => ({ fields, members: new Map(), isWhole: false }));
    at += name.split(".").length;
  }
  selection.isWhole = true;
  return undefined;
}

function unknownField(before: readonly string[], name: string, known: readonly string[]): string {
  const quoted = (last: string): string => JSON.stringify(shorten([...before, last].join("."), 120));
  const [near] = nearest(name, known);
  const hint =
    near !== undefined
      ? `did you mean ${quoted(near)}?`
      : known.length > 0
        ? `expected one of ${listed(known, quoted)}`
        : `${JSON.stringify(shorten(before.join("."), 120))} has no fields`;
  return `unknown field ${quoted(name)}; ${hint}`;
}
