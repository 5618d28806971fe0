import { BasicAnnotationsReader } from "ts-json-schema-generator";
import { formats } from "../../../src/schema/formats.js";
import type { Json } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import type { Tag } from "../docs/doc.js";
import type { Kind } from "../docs/tag-names.js";
import { literalOf } from "../type-facts.js";

/** A tag's value, or what is wrong with it. */
export type TagValue = { value: Json } | { cause: string; remedy: string };

const annotations = new BasicAnnotationsReader();

/** The value of a constraint tag, or of one that is only switched on or off. */
export function constraintValue({ name, text: whole, value: given }: Tag): TagValue {
  const [text = ""] = given === undefined ? whole.split("\n") : [String(given)];
  const needs = (what: string, example: string) => ({
    cause: `needs ${what}${text ? `, not \`${text}\`` : ""}`,
    remedy: `Write it as \`@${name}${example}\`, and put any description before the tags.`,
  });
  if (name === "pattern" && given !== undefined) return compilable(text);
  if (name === "pattern") return text ? patternValue(text) : needs("a regular expression", " ^[a-z]+$");
  if (name === "format") {
    if (Object.hasOwn(formats, text)) return { value: text };
    const remedy = `Use \`@pattern\`, or one of: ${Object.keys(formats).sort().join(", ")}.`;
    return { cause: `names an unknown format, \`${text}\`, which nothing would check`, remedy };
  }
  if (name.startsWith("content")) return text ? { value: text } : needs("a value", " value");
  // tsoa lets an error message follow the value. A single word there may be a unit, and is refused below.
  const written = text.replace(/(?:^| +)[A-Za-z]\S*(?: +\S+)+$/, "");
  const value = written ? parseJson5(written) : true;
  if (/^(?:integer|uniqueItems|readOnly|writeOnly)$/.test(name)) {
    return typeof value === "boolean" ? { value } : needs("no value", "");
  }
  if (typeof value !== "number") return needs("a number", " 1");
  if (name === "multipleOf" && value <= 0) return needs("a number above zero", " 5");
  const isCount = /Length|Items|Properties/.test(name);
  return isCount && !(Number.isInteger(value) && value >= 0)
    ? needs("a whole number, 0 or more", " 1")
    : { value };
}

/** The kind of value that a known format is about. */
export function formatKind(name: string): Kind {
  return /^(?:int32|int64|float|double)$/.test(name) ? "number" : "string";
}

/**
 * The possible values of a `@default` or an `@example`, best first: as JSON5, as an enum member or a constant, and as bare
 * text. There are none for prose or code.
 */
export function sampleValues(tag: Tag, checker: ts.TypeChecker): { values: Json[]; bare?: string } {
  if (tag.value !== undefined) return { values: [tag.value] };
  const text = tag.text.replace(/^```\w*\n(.*)\n```$/s, "$1").replace(/^`([^`]*)`$/, "$1");
  const [line = ""] = text.split("\n");
  const value = [parseJson5(text), parseJson5(line), namedValue(line, tag.node, checker)].find(
    (each) => each !== undefined,
  );
  return {
    values: value === undefined ? [] : [value],
    ...(line && !/^["'[{`]/.test(line) && { bare: line }),
  };
}

/** Whether a tag names something in the code, such as `DEFAULT_REGION`, `config.region` or `this.region`. */
export function namesValue({ text, node }: Tag, checker: ts.TypeChecker): boolean {
  const [, name, members] = /^`?([A-Za-z_$][\w$]*)((?:\.#?[\w$]+)*)`?$/.exec(text) ?? [];
  if (!name || (!members && name !== name.toUpperCase())) return false;
  return name === "this" || checker.resolveName(name, node, ts.SymbolFlags.Value, true) !== undefined;
}

function namedValue(text: string, location: ts.Node, checker: ts.TypeChecker): Json | undefined {
  const [, name, member] = /^([A-Za-z_$][\w$]*)(?:\.([\w$]+))?$/.exec(text) ?? [];
  if (!name || (!member && name !== name.toUpperCase())) return undefined;
  const holder = checker.resolveName(name, location, ts.SymbolFlags.Value, true);
  const symbol = holder && member ? checker.getTypeOfSymbol(holder).getProperty(member) : holder;
  return symbol && literalOf(checker.getTypeOfSymbol(symbol));
}

function patternValue(text: string): TagValue {
  if (/^(?:[/"'`]\^.*|.*[^\\]\$(?:\/[a-z]*|["'`]))$/.test(text)) {
    return {
      cause: "has delimiters around its pattern",
      remedy: "Write the bare pattern: `@pattern ^[a-z]+$`.",
    };
  }
  if (/[^\\]\$\s/.test(text.replace(/\[(?:[^\]\\]|\\.)*\]/g, "x"))) {
    return { cause: "has text after the end of its pattern", remedy: "Put the description before the tags." };
  }
  return compilable(text);
}

function compilable(text: string): TagValue {
  try {
    new RegExp(text, "u");
    return { value: text };
  } catch (error) {
    const reason = (error as Error).message.split(": ").at(-1);
    return {
      cause: `is not a valid regular expression with the \`u\` flag (${reason})`,
      remedy: "Correct it. With that flag, only characters with a special meaning may be escaped.",
    };
  }
}

/** The annotation reader parses JSON5, and gives back the text itself where that fails. */
function parseJson5(text: string): Json | undefined {
  if (!text) return undefined;
  // It reads a node only for its symbol's tags.
  const node = { symbol: { getJsDocTags: () => [{ name: "default", text: [{ text }] }] } };
  const value: unknown = annotations.getAnnotations(node as unknown as ts.Node)?.default;
  let finite = true;
  JSON.stringify(
    value,
    (_, each: unknown) => ((finite &&= typeof each !== "number" || isFinite(each)), each),
  );
  return value === text || !finite ? undefined : (value as Json);
}
