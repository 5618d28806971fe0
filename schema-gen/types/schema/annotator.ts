import { checkValue } from "../../../src/arguments/validate/check-value.js";
import { equalJson, type Json } from "../../../src/json/json.js";
import type { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { isInjectedDoc } from "../caller/injected.js";
import { deprecation, paragraphs } from "../docs/description.js";
import { diagnosticAtTag, type Doc, type Tag } from "../docs/doc.js";
import { withoutLinks } from "../docs/parse-comment.js";
import { CONSTRAINTS, lookalikeRemedy } from "../docs/tag-names.js";
import { isDependency } from "../type-facts.js";
import { constrain, restrictTo } from "./constrain.js";
import type { Draft } from "./model.js";
import { alternativesOf, type Definitions } from "./subschemas.js";
import { constraintValue, namesValue, sampleValues } from "./tag-value.js";

type Written = readonly [tag: Tag, doc: Doc];

/** Puts the text and tags of comments into one schema, and reports the tags that are wrong. */
export class Annotator {
  readonly diagnostics: Diagnostic[] = [];
  /** Samples are checked last, against the finished schema. */
  private readonly defaults = new Map<Draft, Written[]>();
  private readonly examples = new Map<Draft, Written[]>();
  /** Properties with an initialiser, which stop being required once their default is known to fit. */
  private readonly initialized: [object: Draft, name: string][] = [];

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly definitions: Definitions,
    private readonly output: boolean,
  ) {}

  /** Applies `docs`, strongest first, to `schema` in place. */
  apply(schema: Draft, docs: readonly Doc[]): void {
    const notes: string[] = [];
    for (const doc of docs.toReversed()) {
      if (doc.path?.length) {
        this.applyBelow(schema, doc, doc.path);
        continue;
      }
      const lists = doc.each ? (schema.anyOf ?? [schema]).filter(({ type }) => type === "array") : [];
      for (const { items } of lists) if (items) this.apply(items as Draft, [{ ...doc, each: false }]);
      if (lists.length > 0) continue;
      for (const tag of this.output ? [] : (doc.misplaced ?? [])) {
        const remedy = "Put it in one `/** */` comment, just before what it is about.";
        this.report(
          [tag, doc],
          "warning",
          "is in a comment that documents nothing, so it has no effect",
          remedy,
        );
      }
      if (!this.output && isInjectedDoc(doc)) schema.$injected = true;
      const remarks = doc.tags.filter(({ name }) => name === "remarks").map(({ text }) => withoutLinks(text));
      const description = paragraphs([doc.description, ...remarks]);
      if (description) schema.description = description;
      else if (doc.hint) schema.description ??= doc.hint;
      if (doc.note) notes.push(doc.note);
      if (doc.withoutDefault) this.dropDefault(schema, doc);
      for (const tag of doc.tags) {
        if (tag.name === "deprecated" && tag.text !== "false") {
          schema.deprecated = true;
          if (tag.text && tag.text !== "true") notes.push(deprecation(tag));
        } else if (tag.name === "title" || tag.name === "description") {
          if (tag.text) schema[tag.name] = withoutLinks(tag.text);
        } else if (!this.output) this.applyTag(schema, [tag, doc]);
      }
    }
    if (notes.length > 0) schema.description = [schema.description, ...notes].filter(Boolean).join(" ");
  }

  /** Checks each default and example against its schema, and adds those that fit. */
  addSamples(): void {
    for (const [schema, [written]] of this.defaults) if (written) this.addDefault(schema, written);
    for (const [object, name] of this.initialized) {
      if (object.properties?.[name]?.default !== undefined) makeOptional(object, name);
    }
    for (const [schema, all] of this.examples) {
      const values = all.flatMap((written) => this.readExamples(schema, written));
      if (values.length > 0) schema.examples = values;
    }
  }

  private applyBelow(schema: Draft, doc: Doc, [name = "", ...rest]: readonly string[]): void {
    const holders = (each: Draft): Draft[] =>
      each.anyOf?.flatMap(holders) ?? (each.items ? holders(each.items as Draft) : [each]);
    const targets = holders(schema).flatMap(({ properties = {} }) =>
      Object.entries(properties).flatMap(([key, property]) => (key === name ? [property] : [])),
    );
    for (const target of targets) this.apply(target, [{ ...doc, path: rest }]);
    if (doc.optional) makeOptional(schema, name);
    if (doc.isInitializer) this.initialized.push([schema, name]);
    if (targets.length > 0 || !doc.source) return;
    const recursive = holders(schema).some(({ $ref }) => $ref !== undefined);
    const cause = recursive ? "cannot reach into a recursive type" : `names no property \`${name}\``;
    const remedy = recursive
      ? "Put the comment on the property itself."
      : "Correct the name, or remove the tag.";
    this.report([doc.source, doc], "warning", cause, remedy);
  }

  private applyTag(schema: Draft, written: Written): void {
    const [tag] = written;
    const { name } = tag;
    if (name === "default") {
      this.defaults.set(schema, [written]);
    } else if (name === "example" || name === "examples") {
      const others = this.examples.get(schema)?.filter(([{ node }]) => node === tag.node) ?? [];
      this.examples.set(schema, [...others, written]);
    } else if (name === "enum" && Array.isArray(tag.value)) {
      restrictTo(schema, tag.value);
    } else if (name === "unsupported" && tag.foreign) {
      this.report(
        written,
        "warning",
        "has no JSON Schema keyword, so it is not enforced",
        "Check this in the method.",
      );
    } else if (name === "rename") {
      this.report(
        written,
        "error",
        "only applies to a parameter",
        "Remove it, or rename the property itself.",
      );
    } else if (CONSTRAINTS.has(name) || name === "readOnly" || name === "writeOnly") {
      const read = constraintValue(tag);
      if ("cause" in read) return this.report(written, "error", read.cause, read.remedy);
      if (!CONSTRAINTS.has(name)) return void (schema[name] = read.value);
      const cause = constrain(schema, name, read.value, this.definitions);
      const remedy = schema.items
        ? "Remove it. To constrain the elements, put it on a type alias for them."
        : "Remove it, or check this in the method.";
      if (cause && !written[1].lenient) this.report(written, "error", cause, remedy);
    } else {
      const remedy = lookalikeRemedy(name);
      if (remedy)
        this.report(written, "warning", "is not a tag that toolcrib reads, so it has no effect", remedy);
    }
  }

  /** The code's own default wins over any other. Only a tag on the same declaration may state it, or contradict it. */
  private dropDefault(schema: Draft, doc: Doc): void {
    const [written] = this.defaults.get(schema) ?? [];
    const isOwn = written && [doc.node.parent, doc.node.parent.parent].includes(written[0].node);
    if (!written || !isOwn || written[1].lenient || doc.lenient) return void this.defaults.delete(schema);
    const value = doc.tags[0]?.value;
    const { values, bare } = sampleValues(written[0], this.checker);
    if (
      value === undefined ||
      bare === value ||
      values.length === 0 ||
      values.some((each) => equalJson(each, value))
    ) {
      return;
    }
    const cause = `contradicts the default in the code, ${JSON.stringify(value)}`;
    this.report(written, "error", cause, "Remove the tag: the code's default shows in the schema.");
  }

  private addDefault(schema: Draft, written: Written): void {
    const [tag, doc] = written;
    const { values, bare } = sampleValues(tag, this.checker);
    const isCode = namesValue(tag, this.checker);
    // A default is filled in, so words such as "none" or "process.cwd()" must not be taken for one.
    const isListed = alternativesOf(schema, this.definitions).some((each) =>
      [each.const, each.enum].flat().includes(bare ?? Symbol()),
    );
    const isWord = /^(?!(?:undefined|none|now|empty|process\..*)$)[^\s()]+$/i.test(bare ?? " ");
    const isText = isWord && values.length === 0 && !isCode && !isDependency(tag.node.getSourceFile());
    const readings = bare && (isListed || isText) ? [...values, bare] : values;
    const value = readings.find((each) => this.problemWith(schema, each) === undefined);
    const [first] = readings;
    if (value !== undefined) schema.default = value;
    else if (first !== undefined && !doc.lenient) {
      const cause = `${JSON.stringify(first)} breaks its own schema: ${this.problemWith(schema, first)}`;
      this.report(written, "error", cause, "Change the default, or the type and its tags.");
    } else if (first === undefined && tag.text !== "undefined") {
      if (tag.text)
        schema.description = [schema.description, `Default: ${tag.text}`].filter(Boolean).join(" ");
      const remedy = "Write a JSON value, with quotes round a string, or say it in the description.";
      this.report(written, "warning", "has no JSON value, so nothing is filled in", remedy);
    }
  }

  private readExamples(schema: Draft, written: Written): Json[] {
    const [tag, doc] = written;
    const { values, bare } = sampleValues(tag, this.checker);
    const [first] = values;
    const isCode = bare === undefined || tag.text.includes("\n") || /\w\(.*\)/.test(bare);
    const all = tag.name === "examples" && Array.isArray(first) ? first.map((each) => [each]) : undefined;
    return (all ?? [isCode ? values : [...values, bare]]).flatMap((readings) => {
      const value = readings.find((each) => this.problemWith(schema, each) === undefined);
      if (value !== undefined) return [value];
      if (first !== undefined && !doc.lenient) {
        const cause = `breaks its own schema, and is left out: ${this.problemWith(schema, readings[0] ?? null)}`;
        this.report(written, "warning", cause, "Change the example.");
      }
      return [];
    });
  }

  private problemWith(schema: Draft, value: Json): string | undefined {
    const $defs = Object.fromEntries(
      [...this.definitions].map(([ref, each]) => [ref.split("/").at(-1), each]),
    );
    const [issue] = checkValue({ ...schema, $defs }, value);
    return issue && [issue.path.join("."), issue.message].filter(Boolean).join(": ");
  }

  private report([tag]: Written, severity: Diagnostic["severity"], cause: string, remedy: string): void {
    // Users cannot change a dependency's comments, which were not written for us.
    if (isDependency(tag.node.getSourceFile())) return;
    const isInitializer = tag.value !== undefined && !tag.foreign;
    const subject = isInitializer ? "the default" : (tag.foreign ?? `\`@${tag.name}\``);
    this.diagnostics.push(
      diagnosticAtTag(tag, tag.foreign ? "warning" : severity, `${subject} ${cause}.`, remedy),
    );
  }
}

function makeOptional(object: Draft, name: string): void {
  object.required = object.required?.filter((each) => each !== name) ?? [];
  if (object.required.length === 0) delete object.required;
}
