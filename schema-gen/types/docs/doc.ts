import type { Json } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { commentsAfter, commentsAt } from "./comment-ranges.js";
import { parseComment, splitNamedTag } from "./parse-comment.js";
import { CONSTRAINTS, isEnforced, TSOA_TAGS } from "./tag-names.js";

/** A tag in a doc comment, or a default value in the code. */
export interface Tag {
  readonly name: string;
  readonly text: string;
  /** What the tag is about. */
  readonly node: ts.Node;
  /** Where it starts in its file. */
  readonly position: number;
  /** Whether other text comes before it on its line. */
  readonly inline: boolean;
  /** The value, if it comes from code and not from `text`. */
  readonly value?: Json;
  /** Its name in messages, if it comes from another library. */
  readonly foreign?: string;
}

/** What the source says about a value, beyond its type. */
export interface Doc {
  /** The declaration that it was written on. Two docs of one node are the same doc. */
  readonly node: ts.Node;
  readonly description: string;
  readonly tags: readonly Tag[];
  /** Enforced tags in comments beside the declaration that are not its doc comment. */
  readonly misplaced?: readonly Tag[];
  /** True if tags that do not fit the type are skipped silently, as after a mapped type has changed it. */
  readonly lenient?: boolean;
  /** Cancels any default that the type or its alias gives. */
  readonly withoutDefault?: boolean;
  /** The property that it is about, if not the value itself, as in `@param options.limit`. */
  readonly path?: readonly string[];
  /** The property at `path` need not be sent, as its default is filled in. */
  readonly optional?: boolean;
  /** The properties that have an initialiser, which makes each optional if its default fits its schema. */
  readonly initialized?: readonly string[];
  /** True if it applies to the elements of a list. */
  readonly each?: boolean;
  /** A description to use if there is no other. */
  readonly hint?: string | undefined;
  /** A sentence to add to the description. */
  readonly note?: string;
  /** The `@param` tag that it comes from. */
  readonly source?: Tag;
  /** Set if it has `@inheritDoc`: the declaration that the tag names, or "" for the overridden one. */
  readonly inherits?: string;
}

const cache = new WeakMap<ts.Node, Doc | undefined>();

/** The doc comment of a declaration, as a list of none or one. */
export function docsOf(node: ts.Node): Doc[] {
  if (!cache.has(node)) cache.set(node, readDoc(node));
  const doc = cache.get(node);
  return doc ? [doc] : [];
}

/** Copies of `docs` whose tags are skipped silently where they do not apply. */
export function lenient(docs: readonly Doc[]): Doc[] {
  return docs.map((doc) => ({ ...doc, lenient: true }));
}

/** Whether a doc changes which values are accepted, or who supplies them. */
export function constrains(doc: Doc): boolean {
  return "schema" in doc || doc.tags.some((tag) => CONSTRAINTS.has(tag.name) || tag.name === "injected");
}

/** Whether the docs of a value, and not of a property in it, have one of the tags `names`. */
export function hasTag(docs: readonly Doc[], ...names: string[]): boolean {
  return docs.some(({ tags, path }) => !path?.length && tags.some(({ name }) => names.includes(name)));
}

/** A default value in the code, as a doc. `value` is absent if it is not a constant. */
export function defaultDoc(initializer: ts.Expression, value: Json | undefined, path: string[] = []): Doc {
  const tag = {
    name: "default",
    text: "",
    node: initializer,
    position: initializer.getStart(),
    inline: true,
  };
  const tags = value === undefined ? [] : [{ ...tag, value }];
  return { node: initializer, description: "", tags, path, withoutDefault: true };
}

/** Another library's decorator or tag type, as a doc. `label` names it in messages. Unknown values are skipped. */
export function foreignDoc(node: ts.Node, label: string, values: Record<string, Json | undefined>): Doc {
  const tags = Object.entries(values).flatMap(([name, value]) => {
    const text = typeof value === "string" ? value : "";
    const tag = { name, text, node, position: node.getStart(), inline: true, foreign: label };
    return value === undefined ? [] : [{ ...tag, value }];
  });
  return { node, description: "", tags };
}

/** A diagnostic that points at a tag. */
export function diagnosticAtTag(
  tag: Tag,
  severity: Diagnostic["severity"],
  message: string,
  remedy: string,
): Diagnostic {
  const source = tag.node.getSourceFile();
  const { line, character } = source.getLineAndCharacterOfPosition(tag.position);
  return { severity, file: source.fileName, line: line + 1, column: character + 1, message, remedy };
}

function readDoc(node: ts.Node): Doc | undefined {
  if (node.pos < 0) return undefined;
  if (node.flags & ts.NodeFlags.JSDoc) return readJSDocDeclaration(node);
  const { text, fileName } = node.getSourceFile();
  // The comments on typia's tag types explain typia, not the value.
  if (/\/node_modules\/@?typia\//.test(fileName)) return undefined;
  // A comment may also stand between a decorator and the name.
  const decorators = (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [];
  const before = [node.pos, ...decorators.map((decorator) => decorator.end)].flatMap((position) =>
    commentsAt(text, position),
  );
  const range = before.findLast(({ pos, end }) => text.startsWith("/**", pos) && end - pos > 4);
  const misplaced = (
    ts.isParameter(node) || isProperty(node) ? [...before, ...commentsAfter(text, node)] : []
  )
    // A line comment that starts with anything else may be prose, or code that is switched off.
    .filter(({ pos, end }) => pos !== range?.pos && /^\/(?:\*|\/ *@)/.test(text.slice(pos, end)))
    .flatMap((each) => readComment(text, each, node).tags)
    .filter(({ name }) => isEnforced(name));
  if (!range && misplaced.length === 0) return undefined;
  return { node, description: "", tags: [], ...(range && readComment(text, range, node)), misplaced };
}

/** A `@typedef` or `@property` is documented by its own text, and by the tags between it and the next one. */
function readJSDocDeclaration(node: ts.Node): Doc | undefined {
  const comment = ts.findAncestor(node, ts.isJSDoc);
  if (!comment || !(ts.isJSDocTypedefTag(node) || ts.isJSDocPropertyTag(node))) return undefined;
  const { description, tags } = readComment(node.getSourceFile().text, comment, node);
  const declaring = tags.filter(({ name }) => /^(?:typedef|prop|property)$/.test(name));
  const index = declaring.findIndex(({ position }) => position >= node.pos);
  const [own, next] = declaring.slice(index);
  const start = index === 0 ? comment.pos : node.pos;
  return {
    node,
    description: splitNamedTag(own?.text ?? "").text || (index === 0 ? description : ""),
    tags: tags.filter(({ position }) => position >= start && position < (next?.position ?? comment.end)),
  };
}

function isProperty(node: ts.Node): boolean {
  return ts.isPropertySignature(node) || ts.isPropertyDeclaration(node);
}

function readComment(text: string, { pos, end }: ts.ReadonlyTextRange, node: ts.Node) {
  const comment = text
    .slice(pos, end)
    .replace(/^\/\*\s/, "/**")
    .replace(/^\/\/(.*)/, "  $1*/");
  const parsed = parseComment(comment);
  const tags = parsed.tags.flatMap(({ offset, ...written }): Tag[] => {
    const tag = { ...written, node, position: pos + offset };
    // typia's comment form of `tags.Type`.
    const [isWhole, unsigned] = (tag.name === "type" && /^\{?(u)?int(?:32|64)?\}?$/.exec(tag.text)) || [];
    const whole = { ...tag, name: "integer", value: true, foreign: "`@type`" };
    if (isWhole) return unsigned ? [whole, { ...whole, name: "minimum", value: 0 }] : [whole];
    const tsoa = TSOA_TAGS.get(tag.name);
    if (!tsoa) return [tag];
    return tsoa.name ? [{ ...tag, ...tsoa, foreign: `\`@${tag.name}\`` }] : [];
  });
  const inherits = /@inheritdoc\b[ \t]*([\w$.#]*)/i.exec(comment)?.[1];
  return { description: parsed.description, tags, ...(inherits !== undefined && { inherits }) };
}
