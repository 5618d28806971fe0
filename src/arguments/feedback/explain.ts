import { cached } from "../../json/cached.js";
import { describeSchema, range } from "./describe-schema.js";
import type { Issue, Path } from "../issue.js";
import { isObject } from "../../json/json.js";
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import { DEFAULT_MAX_DEPTH } from "../parsed-arguments.js";
import { preview, quote } from "../../json/describe-value.js";
import { counted, listed, shorten } from "../../json/shorten.js";
import { decode } from "../repair/readings.js";
import { Refusal } from "../refusal.js";
import { declared, kindOf, type SchemaObject, type Schema } from "../../schema/schema-object.js";
import { combines, forbidsAll, unionsOf, type SchemaGraph } from "../../schema/schema-graph.js";
import { fold, nearest } from "../../json/spelling.js";
import {
  closestMember,
  declaredKeys,
  membersByTag,
  membersOfKind,
  tagKeys,
  tagsOf,
} from "../../schema/union-members.js";

/** More issues than the feedback has room for. */
const MAX_ISSUES = 100;
/** After so many bad members, the rest of one array or object is only counted, to leave room for other problems. */
const MAX_BAD_MEMBERS = 12;

/** The problems of a value under the judge's schema, each once. */
export function explain(interpreter: SchemaInterpreter, value: unknown): Issue[] {
  const explainer = new Explainer(interpreter, interpreter.graph);
  explainer.value(interpreter.graph.root, value, []);
  return explainer.issues;
}

class Explainer {
  readonly issues: Issue[] = [];
  private readonly visited = new Map<Schema, Set<unknown>>();

  constructor(
    private readonly interpreter: SchemaInterpreter,
    private readonly graph: SchemaGraph,
  ) {}

  value(schema: Schema, value: unknown, path: Path): void {
    const { interpreter, graph } = this;
    if (this.issues.length >= MAX_ISSUES || interpreter.accepts(schema, value)) return;
    if (forbidsAll(schema)) return this.add(path, "not allowed here; leave it out");
    const parts = graph.parts(schema);
    const isContainer = typeof value === "object" && value !== null;
    if (!graph.takes(schema, kindOf(value))) return this.mismatch(schema, value, path);
    if (!isContainer) return this.scalar(schema, parts, value, path);

    const visited = cached(this.visited, schema, () => new Set());
    if (visited.has(value)) return;
    visited.add(value);
    for (const part of parts) if (!interpreter.fitsItself(part, value)) this.mismatch(part, value, path);
    if (isObject(value)) this.object(schema, parts, value, path);
    else this.array(parts, value as unknown[], path);
    for (const part of parts) if (combines(part)) this.combinations(part, value, path);
  }

  private scalar(schema: Schema, parts: readonly SchemaObject[], value: unknown, path: Path): void {
    const fits = (member: Schema): boolean => this.interpreter.accepts(member, value);
    const plainMisfit = (part: SchemaObject): boolean =>
      !this.interpreter.fitsItself(part, value) || unionsOf(part).some((members) => !members.some(fits));
    if (parts.some(plainMisfit)) this.mismatch(schema, value, path);
    else for (const part of parts) this.combinations(part, value, path);
  }

  private mismatch(schema: Schema, value: unknown, path: Path): void {
    const expected = cached(descriptions, schema as SchemaObject, () => describeSchema(this.graph, schema));
    this.add(path, `expected ${expected}; got ${preview(value)}${this.hint(schema, value)}`);
  }

  private hint(schema: Schema, value: unknown): string {
    const { graph } = this;
    if (
      typeof value === "number" &&
      this.interpreter.safeIntegersOnly &&
      Math.abs(value) > Number.MAX_SAFE_INTEGER
    ) {
      return ", which is too large to be held exactly";
    }
    if (typeof value !== "string") return "";
    if (!graph.takes(schema, "string") && (graph.takes(schema, "array") || graph.takes(schema, "object"))) {
      const decoded = decode(value, DEFAULT_MAX_DEPTH);
      if (decoded instanceof Refusal)
        return `, in which ${decoded.cutOff ? "" : "there is a fault: "}${decoded.message}`;
    }
    return suggestion(value, graph.literals(schema));
  }

  private object(
    schema: Schema,
    parts: readonly SchemaObject[],
    object: Record<string, unknown>,
    path: Path,
  ): void {
    const { interpreter, graph } = this;
    const missing = new Set<string>();
    for (const part of parts) {
      for (const key of interpreter.requiredKeys(part, object))
        if (!Object.hasOwn(object, key)) missing.add(key);
    }
    this.members(parts, object, Object.keys(object), path, (key) => {
      const badName = parts.find((part) => !interpreter.accepts(part.propertyNames, key))?.propertyNames;
      if (badName !== undefined)
        return `not an allowed property name; expected ${describeSchema(graph, badName)}${suggestion(key, graph.literals(badName))}`;
      const isClosed = (part: SchemaObject): boolean =>
        declared(part, key) === undefined && interpreter.childSchemas(part, object, key).includes(false);
      if (!parts.some(isClosed)) return undefined;
      const known = [...new Set(declaredKeys(graph, schema))];
      const twin = known.find(
        (name) => Object.hasOwn(object, name) && fold(name) === fold(key) && name !== key,
      );
      if (twin) return `unknown property, and ${quote(twin)} is there too; send only that one`;
      const absent = known.filter((name) => !Object.hasOwn(object, name));
      const [meant] = nearest(key, absent);
      if (meant === undefined)
        return `unknown property; ${known.length ? `allowed: ${listed(known, quote, 200)}` : "leave it out"}`;
      // The misspelt key and the missing one are one problem.
      missing.delete(meant);
      return `unknown property; did you mean ${quote(meant)}?`;
    });
    for (const key of missing) {
      const property = parts.map((part) => declared(part, key)).find((found) => found !== undefined);
      const [stray] = nearest(key, Object.keys(object).slice(0, MAX_ISSUES)).filter(
        (name) => !parts.some((part) => declared(part, name) !== undefined),
      );
      const expected = property === undefined ? "" : `; expected ${describeSchema(graph, property)}`;
      this.add(
        [...path, key],
        `required property is missing${expected}${stray ? `; got ${quote(stray)} in its place` : ""}`,
      );
    }
  }

  private array(parts: readonly SchemaObject[], array: unknown[], path: Path): void {
    // A tuple that is too long is one problem, and its `maxItems` has reported it.
    const length = Math.min(
      array.length,
      ...parts.map((part) => (part.items === false && part.maxItems) || Infinity),
    );
    this.members(parts, array, array.slice(0, length).keys(), path, () => undefined);
    for (const part of parts) {
      if (this.interpreter.containsEnough(part, array)) continue;
      const amount = range(part.minContains ?? 1, part.maxContains, (count) => counted(count, "item"));
      this.add(path, `expected ${amount} fitting ${schemaText(part.contains)}`);
    }
  }

  /** Explains each bad member. `keyProblem` gives what is wrong with a key itself. */
  private members<Key extends string | number>(
    parts: readonly SchemaObject[],
    parent: object,
    keys: Iterable<Key>,
    path: Path,
    keyProblem: (key: Key) => string | undefined,
  ): void {
    const { interpreter } = this;
    let bad = 0;
    for (const key of keys) {
      const child = (parent as Record<Key, unknown>)[key];
      const broken: Schema[] = [];
      for (const part of parts) {
        for (const schema of interpreter.childSchemas(part, parent, key))
          if (!interpreter.accepts(schema, child)) broken.push(schema);
        if (typeof key === "string" && !interpreter.accepts(part.propertyNames, key)) broken.push(false);
      }
      if (broken.length === 0 || ++bad > MAX_BAD_MEMBERS) continue;
      const problem = keyProblem(key);
      if (problem) this.add([...path, key], problem);
      else for (const schema of broken) this.value(schema, child, [...path, key]);
    }
    if (bad > MAX_BAD_MEMBERS) {
      this.add(
        path,
        `${bad - MAX_BAD_MEMBERS} more of its ${isObject(parent) ? "properties" : "items"} are invalid`,
      );
    }
  }

  private combinations(node: SchemaObject, value: unknown, path: Path): void {
    const { interpreter } = this;
    for (const members of unionsOf(node)) {
      const fitting = members.filter((member) => interpreter.accepts(member, value)).length;
      if (fitting === 0) this.union(members, value, path);
      else if (fitting > 1 && members === node.oneOf) {
        this.add(
          path,
          `fits ${fitting} of the alternatives, and must fit exactly one of ${schemaText(members)}`,
        );
      }
    }
    if (node.not !== undefined && interpreter.accepts(node.not, value)) {
      this.add(path, `must not fit ${schemaText(node.not)}; got ${preview(value)}`);
    }
    for (const branch of interpreter.conditionals(node, value)) this.value(branch, value, path);
  }

  private union(all: Schema[], value: unknown, path: Path): void {
    const { interpreter, graph } = this;
    const members = membersByTag(graph, membersOfKind(interpreter, all, value), value);
    if (isObject(value) && members.length > 1) {
      for (const key of tagKeys(graph, members)) {
        const lists = members.map((member) => tagsOf(graph, member).get(key)?.values);
        const tags = [...new Set(lists.flat())];
        if (lists.includes(undefined)) continue;
        if (Object.hasOwn(value, key)) {
          if (!tags.includes(value[key])) return this.mismatch({ enum: tags }, value[key], [...path, key]);
        } else if (
          members.every((member) => graph.parts(member).some((part) => part.required?.includes(key)))
        ) {
          return this.add(
            [...path, key],
            `required property is missing; expected ${describeSchema(graph, { enum: tags })}`,
          );
        }
      }
      const required = members.map((member) => graph.parts(member).flatMap((part) => part.required ?? []));
      const mentioned = (member: Schema, at: number): boolean =>
        [...declaredKeys(graph, member), ...(required[at] ?? [])].some((key) => Object.hasOwn(value, key));
      if (required.every((keys) => keys.length > 0) && !members.some(mentioned)) {
        const choices = listed(required, (keys) => `{${listed(keys, quote, 100)}}`);
        return this.add(
          path,
          `expected an object with one of these sets of required properties: ${choices}; got ${preview(value)}`,
        );
      }
    }
    const meant = closestMember(interpreter, members, value);
    if (meant === undefined) this.mismatch({ anyOf: all }, value, path);
    else this.value(meant, value, path);
  }

  private add(path: Path, message: string): void {
    const isSame = (issue: Issue): boolean =>
      issue.message === message &&
      issue.path.length === path.length &&
      issue.path.every((key, at) => key === path[at]);
    if (this.issues.length < MAX_ISSUES && !this.issues.some(isSame)) this.issues.push({ path, message });
  }
}

const descriptions = /* @__PURE__ */ new WeakMap<SchemaObject, string>();

function suggestion(value: string, literals: readonly unknown[]): string {
  if (literals.length === 0) return "";
  const [meant] = nearest(
    value,
    literals.filter((literal) => typeof literal === "string"),
  );
  return meant === undefined || meant === value ? "" : `; did you mean ${quote(meant)}?`;
}

function schemaText(schema: unknown): string {
  return shorten(JSON.stringify(schema), 300);
}
