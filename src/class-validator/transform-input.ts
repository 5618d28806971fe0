// A DTO for a query string has transforms that expect text, although its types say `boolean` or `string[]`. Given the
// declared type, `value === "true"` would turn `true` into `false`. So each is tried, to find a form that it understands.
import { Refusal } from "../arguments/refusal.js";
import { cached } from "../json/cached.js";
import { copyJson, isObject } from "../json/json.js";
import { constructible } from "./constructible.js";
import type { FoundDto } from "./find-dtos.js";
import type { Constructor, Transformer } from "./plan.js";

type Members = Record<string, unknown>;
type Outcome = { readonly value?: unknown; readonly error?: unknown };

const TRUE = ["true", "1", "yes", "on", "y", "Y", 1];
const FALSE = ["false", "0", "no", "off", "n", "N", 0];
const SEPARATORS = [",", ";", "|", " "];

/** Gives each transformed property of `object` the form from which its transform makes what the model meant. */
export function spellForTransforms(
  object: Members,
  { plan, path }: FoundDto,
  transformer: Transformer,
): void {
  const { transformed = [], exposedAs = {}, parts } = plan;
  const sentName = (key: string) => (Object.hasOwn(exposedAs, key) ? (exposedAs[key] ?? key) : key);
  // A property cannot be skipped while one whose name starts with its own is tried, so it is settled first.
  for (const key of [...transformed].sort((a, b) => sentName(a).length - sentName(b).length)) {
    const name = sentName(key);
    const sent = object[name];
    const Class = (parts?.find(({ keys }) => keys.includes(key)) ?? plan).class?.() as
      Constructor | undefined;
    if (!Class || !(typeof sent === "boolean" || (typeof sent === "object" && sent !== null))) continue;
    const excludePrefixes = Object.keys(object).filter((other) => !name.startsWith(other));
    const form = formFor(sent, key, (candidate) => {
      try {
        const plain = { ...object, [name]: copyJson(candidate) };
        const options = { exposeUnsetFields: false, excludePrefixes };
        return { value: (transformer.plainToInstance(constructible(Class), plain, options) as Members)[key] };
      } catch (error) {
        return { error };
      }
    });
    if (form === undefined)
      throw new Refusal(
        "the tool cannot take this list; it may not be empty, and no item may hold its separator",
        [...path, key],
      );
    object[name] = form;
  }
}

/** The form to give a transform, or `undefined` if it takes a list as text and would misread this one. */
function formFor(sent: boolean | object, key: string, run: (form: unknown) => Outcome): unknown {
  const direct = run(sent);
  if (isSame(sent, direct.value)) return sent;
  // A transform that took the list, and then filtered it, must not be got around with text.
  const isJoined =
    Array.isArray(sent) && direct.value == null && !sent.some((item) => typeof item === "object");
  const joined = isJoined ? SEPARATORS.map((separator) => sent.join(separator)) : [];
  const texts =
    typeof sent === "boolean" ? (sent ? TRUE : FALSE) : [...joined, JSON.stringify(sent), withTexts(sent)];
  const understood = texts.find((form) => isSame(sent, run(form).value));
  if (understood !== undefined) return understood;
  if (isJoined && "error" in direct && joined.some((form) => Array.isArray(run(form).value)))
    return undefined;
  // The transform's own error is thrown when the instance is built.
  if ("error" in direct || !flipsBoolean(sent, direct.value)) return sent;
  throw new Error(
    `The tool did not run: the transform of \`${key}\` changes a boolean that the model sent. Let it give \`true\` for \`true\`, and \`false\` for \`false\`.`,
  );
}

/** A value whose booleans are text, as in a parsed query string. */
function withTexts(sent: object): unknown {
  return JSON.parse(
    JSON.stringify(sent, (_, value: unknown) => (typeof value === "boolean" ? String(value) : value)),
  );
}

/** Whether a transform's result still says what was sent. It may have tidied a string, or built a date or an instance. */
function isSame(sent: unknown, got: unknown): boolean {
  if (Array.isArray(sent)) {
    const items: unknown = got instanceof Set ? [...got] : got;
    return (
      Array.isArray(items) &&
      items.length === sent.length &&
      sent.every((item, at) => isSame(item, items[at]))
    );
  }
  if (isObject(sent))
    return (
      isObject(got) &&
      (got instanceof Map || Object.keys(got).length > 0 || Object.keys(sent).length === 0) &&
      !flipsBoolean(sent, got)
    );
  if (typeof sent !== "string") return got === sent;
  return typeof got === "string" ? got.trim().toLowerCase() === sent.trim().toLowerCase() : got != null;
}

/** Whether a boolean has become its opposite. In lists they are counted, because a transform may sort or filter. */
function flipsBoolean(sent: unknown, got: unknown): boolean {
  if (typeof sent === "boolean") return got === !sent || (sent && !got);
  if (isObject(sent)) {
    const after = got instanceof Map ? (Object.fromEntries(got) as Members) : got;
    return (
      isObject(after) && Object.keys(sent).some((key) => key in after && flipsBoolean(sent[key], after[key]))
    );
  }
  if (!Array.isArray(sent) || !Array.isArray(got)) return false;
  const gain = (value: boolean) =>
    got.filter((item) => item === value).length - sent.filter((item) => item === value).length;
  if (gain(true) * gain(false) < 0) return true;
  const after = columnsOf(got);
  return [...columnsOf(sent)].some(([key, column]) => flipsBoolean(column, after.get(key)));
}

/** The values of each property of the objects in a list. */
function columnsOf(list: unknown[]): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  for (const item of list.flat().filter(isObject)) {
    for (const [key, value] of Object.entries(item)) cached(columns, key, () => []).push(value);
  }
  return columns;
}
