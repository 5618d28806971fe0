import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { isInjectedDoc } from "../caller/injected.js";
import { deprecation, paragraphs } from "../docs/description.js";
import { diagnosticAtTag, type Doc } from "../docs/doc.js";
import { withoutLinks } from "../docs/parse-comment.js";
import { CONSTRAINTS, isEnforced, lookalike } from "../docs/tag-names.js";
import { isDependency } from "../type-facts.js";
import { constrain, restrictTo } from "./constrain.js";
import type { Draft } from "./model.js";
import { Samples, type Written } from "./samples.js";
import type { Definitions } from "./subschemas.js";
import { constraintValue } from "./tag-value.js";

/** Puts the text and tags of comments into one schema, and reports the tags that are wrong. */
export class Annotator {
  readonly diagnostics: Diagnostic[] = [];
  private readonly samples: Samples;
  /** Properties with an initialiser, which stop being required once their default is known to fit. */
  private readonly initialized: [object: Draft, name: string][] = [];

  constructor(
    checker: ts.TypeChecker,
    private readonly definitions: Definitions,
    private readonly output: boolean,
  ) {
    this.samples = new Samples(checker, definitions, (...problem) => this.report(...problem));
  }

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
          "error",
          "is in a comment that documents nothing, so it has no effect",
          remedy,
        );
      }
      if (!this.output && isInjectedDoc(doc)) schema.$injected = true;
      const remarks = doc.tags.filter(({ name }) => name === "remarks").map(({ text }) => withoutLinks(text));
      const description = paragraphs([doc.description, ...remarks]);
      if (description) schema.description = description;
      else if (doc.hint) schema.description ??= doc.hint;
      for (const name of doc.initialized ?? []) this.initialized.push([schema, name]);
      if (doc.note) notes.push(doc.note);
      if (doc.withoutDefault) this.samples.dropDefault(schema, doc);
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
    this.samples.apply();
    for (const [object, name] of this.initialized) {
      if (object.properties?.[name]?.default !== undefined) makeOptional(object, name);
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
    const withheld = doc.tags.find((tag) => isEnforced(tag.name) && !CONSTRAINTS.has(tag.name));
    if (withheld && rest.length === 0) {
      this.report(
        [withheld, doc],
        "error",
        "cannot reach a property from a `@param`",
        "Put it on the property itself.",
      );
    }
    if (targets.length > 0 || !doc.source) return;
    const recursive = holders(schema).some(({ $ref }) => $ref !== undefined);
    const cause = recursive ? "cannot reach into a recursive type" : `names no property \`${name}\``;
    const remedy = recursive
      ? "Put the comment on the property itself."
      : "Correct the name, or remove the tag.";
    const isLost = !doc.lenient && doc.tags.some((tag) => isEnforced(tag.name));
    this.report([doc.source, doc], isLost ? "error" : "warning", cause, remedy);
  }

  private applyTag(schema: Draft, written: Written): void {
    const [tag] = written;
    const { name } = tag;
    if (tag.foreign && (name === "enum" || CONSTRAINTS.has(name))) this.samples.hasForeignConstraints = true;
    if (name === "default" || name === "example" || name === "examples") {
      this.samples.add(schema, written);
    } else if (name === "enum" && Array.isArray(tag.value)) {
      restrictTo(schema, tag.value);
    } else if (name === "unsupported" && tag.foreign) {
      this.report(
        written,
        "error",
        "has no JSON Schema keyword, so nothing would check it",
        "Remove it, and check this in the method.",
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
      // A read-only property is not in the schema, unless it is tagged `@fromModel`.
      if (
        name === "readOnly" &&
        read.value &&
        !tag.foreign &&
        !ts.isTypeElement(tag.node) &&
        !ts.isClassElement(tag.node)
      ) {
        return this.report(written, "error", "only applies to a property", "Put it on the property itself.");
      }
      if (name === "readOnly") return;
      if (!CONSTRAINTS.has(name)) return void (schema[name] = read.value);
      const cause = constrain(schema, name, read.value, this.definitions);
      const remedy = schema.items
        ? "Remove it. To constrain the elements, put it on a type alias for them."
        : "Remove it, or check this in the method.";
      if (cause && !written[1].lenient) this.report(written, "error", cause, remedy);
    } else {
      const meant = lookalike(name);
      if (meant)
        this.report(
          written,
          meant.severity,
          "is not a tag that toolcrib reads, so it has no effect",
          meant.remedy,
        );
    }
  }

  private report([tag]: Written, severity: Diagnostic["severity"], cause: string, remedy: string): void {
    // Users cannot change a dependency's comments, which were not written for us.
    if (isDependency(tag.node.getSourceFile())) return;
    const isInitializer = tag.value !== undefined && !tag.foreign;
    const subject = isInitializer ? "the default" : (tag.foreign ?? `\`@${tag.name}\``);
    this.diagnostics.push(diagnosticAtTag(tag, severity, `${subject} ${cause}.`, remedy));
  }
}

function makeOptional(object: Draft, name: string): void {
  object.required = object.required?.filter((each) => each !== name) ?? [];
  if (object.required.length === 0) delete object.required;
}
