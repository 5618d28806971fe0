import { checkValue } from "../../../src/arguments/validate/check-value.js";
import { equalJson, type Json } from "../../../src/json/json.js";
import type { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import type { Doc, Tag } from "../docs/doc.js";
import { isDependency } from "../type-facts.js";
import type { Draft } from "./model.js";
import { alternativesOf, type Definitions } from "./subschemas.js";
import { namesValue, sampleValues } from "./tag-value.js";

/** A tag, and the doc that it is in. */
export type Written = readonly [tag: Tag, doc: Doc];

/** Reports a problem with a tag. `cause` goes on from the tag's name. */
export type Report = (
  written: Written,
  severity: Diagnostic["severity"],
  cause: string,
  remedy: string,
) => void;

/** Collects defaults and examples, which can only be checked once their schemas have every constraint. */
export class Samples {
  /** True if another library's constraints are in the schema. Those never stop a build, so a bad default only warns. */
  hasForeignConstraints = false;
  private readonly defaults = new Map<Draft, Written>();
  private readonly examples = new Map<Draft, Written[]>();

  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly definitions: Definitions,
    private readonly report: Report,
  ) {}

  /** Notes a `@default`, `@example` or `@examples`. It replaces those of other comments. */
  add(schema: Draft, written: Written): void {
    const [tag] = written;
    if (tag.name === "default") return void this.defaults.set(schema, written);
    const others = this.examples.get(schema)?.filter(([{ node }]) => node === tag.node) ?? [];
    this.examples.set(schema, [...others, written]);
  }

  /** Checks each default and example against its schema, and adds those that fit. */
  apply(): void {
    for (const [schema, written] of this.defaults) this.applyDefault(schema, written);
    for (const [schema, all] of this.examples) {
      const values = all.flatMap((written) => this.readExamples(schema, written));
      if (values.length > 0) schema.examples = values;
    }
  }

  /** A default in the code replaces any `@default`. It is an error if one on the same declaration contradicts it. */
  dropDefault(schema: Draft, doc: Doc): void {
    const written = this.defaults.get(schema);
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

  private applyDefault(schema: Draft, written: Written): void {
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
      const severity = this.hasForeignConstraints ? "warning" : "error";
      this.report(written, severity, cause, "Change the default, or the type and its tags.");
    } else if (first === undefined && tag.text !== "undefined") {
      if (tag.text)
        schema.description = [schema.description, `Default: ${tag.text}`].filter(Boolean).join(" ");
      const remedy = "Write a JSON value, with quotes around a string, or say it in the description.";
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
}
