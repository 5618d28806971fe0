import { cached } from "../../json/cached.js";
import { preview } from "../../json/describe-value.js";
import { equalJson, isObject } from "../../json/json.js";
import { counted } from "../../json/shorten.js";
import { ContradictionFinder } from "../../schema/contradictions.js";
import type { SchemaInterpreter } from "../../schema/interpreter.js";
import { forbidsAll, unionsOf, type SchemaGraph } from "../../schema/schema-graph.js";
import { kindOf, type Schema, type SchemaObject } from "../../schema/schema-object.js";
import { closestMember, membersByTag, membersOfKind } from "../../schema/union-members.js";
import type { Issue, Path } from "../issue.js";
import type { InvalidArguments } from "../parsed-arguments.js";
import { range, schemaText } from "./describe-schema.js";
import { missingKeyMessage, unknownKeyProblem } from "./key-messages.js";
import { mismatchMessage } from "./mismatch-message.js";
import { undecidedUnionIssue } from "./undecided-union.js";
import { unsatisfiable } from "./unsatisfiable.js";

/** More issues than the feedback has room for. */
const MAX_ISSUES = 100;
/** After so many invalid members, the rest of one array or object is only counted, to leave room for other problems. */
const MAX_INVALID_MEMBERS = 12;

/** The problems of a value under the interpreter's schema, each once. */
export function explain(interpreter: SchemaInterpreter, value: unknown): Issue[] {
  return [...refuse(interpreter, value).issues];
}

/** The refusal of a value: its problems, and the schema's own if the value met one. It has no issues for a valid value. */
export function refuse(interpreter: SchemaInterpreter, value: unknown): InvalidArguments {
  const explainer = new Explainer(interpreter, interpreter.graph);
  explainer.value(interpreter.graph.root, value, []);
  const { issues, schemaError } = explainer;
  return { ok: false, issues, ...(schemaError && { schemaError }) };
}

class Explainer {
  readonly issues: Issue[] = [];
  schemaError: Error | undefined;
  private readonly visited = new Map<Schema, Set<unknown>>();
  private readonly contradictions: ContradictionFinder;

  constructor(
    private readonly interpreter: SchemaInterpreter,
    private readonly graph: SchemaGraph,
  ) {
    this.contradictions = new ContradictionFinder(graph);
  }

  value(schema: Schema, value: unknown, path: Path): void {
    const { interpreter, graph } = this;
    if (this.issues.length >= MAX_ISSUES || interpreter.accepts(schema, value)) return;
    const [contradiction] = graph.reachable(schema).flatMap((node) => this.contradictions.find(node) ?? []);
    if (contradiction) this.schemaError ??= unsatisfiable(contradiction, path);
    if (forbidsAll(schema) || this.contradictions.find(schema))
      return this.add(path, "not allowed here; leave it out");
    if (!graph.takes(schema, kindOf(value))) return this.mismatch(schema, value, path);
    if (typeof value !== "object" || value === null) return this.scalar(schema, value, path);

    const visited = cached(this.visited, schema, () => new Set());
    if (visited.has(value)) return;
    visited.add(value);
    const parts = graph.parts(schema);
    for (const part of parts) if (!interpreter.fitsItself(part, value)) this.mismatch(part, value, path);
    if (isObject(value)) this.object(schema, value, path);
    else this.array(schema, value as unknown[], path);
    for (const part of parts) this.combinations(part, value, path);
  }

  private scalar(schema: Schema, value: unknown, path: Path): void {
    const parts = this.graph.parts(schema);
    const fits = (member: Schema): boolean => this.interpreter.accepts(member, value);
    const isMismatch = (part: SchemaObject): boolean =>
      !this.interpreter.fitsItself(part, value) || unionsOf(part).some((members) => !members.some(fits));
    if (parts.some(isMismatch)) this.mismatch(schema, value, path);
    else for (const part of parts) this.combinations(part, value, path);
  }

  private mismatch(schema: Schema, value: unknown, path: Path): void {
    this.add(path, mismatchMessage(this.interpreter, schema, value));
  }

  private object(schema: Schema, object: Record<string, unknown>, path: Path): void {
    const { interpreter, graph } = this;
    const required = graph.parts(schema).flatMap((part) => interpreter.requiredKeys(part, object));
    const missing = new Set(required.filter((key) => !Object.hasOwn(object, key)));
    const keys = Object.keys(object);
    this.members(schema, object, keys, path, (key) => {
      const problem = unknownKeyProblem(interpreter, schema, object, key);
      // The misspelt key and the missing one are one problem.
      if (problem?.meant !== undefined) missing.delete(problem.meant);
      return problem?.message;
    });
    for (const key of missing)
      this.add([...path, key], missingKeyMessage(graph, schema, key, keys.slice(0, MAX_ISSUES)));
  }

  private array(schema: Schema, array: unknown[], path: Path): void {
    const parts = this.graph.parts(schema);
    // A tuple that is too long is one problem, and its `maxItems` has reported it.
    const length = Math.min(...parts.map((part) => (part.items === false && part.maxItems) || Infinity));
    this.members(schema, array, (length < array.length ? array.slice(0, length) : array).keys(), path);
    for (const part of parts) {
      if (this.interpreter.containsEnough(part, array)) continue;
      const amount = range(part.minContains ?? 1, part.maxContains, (count) => counted(count, "item"));
      this.add(path, `expected ${amount} fitting ${schemaText(part.contains)}`);
    }
  }

  /** Explains each invalid member. `keyProblem` gives what is wrong with a key itself. */
  private members<Key extends string | number>(
    schema: Schema,
    parent: object,
    keys: Iterable<Key>,
    path: Path,
    keyProblem?: (key: Key) => string | undefined,
  ): void {
    const { interpreter } = this;
    const parts = this.graph.parts(schema);
    let invalid = 0;
    for (const key of keys) {
      const child = (parent as Record<Key, unknown>)[key];
      const broken: Schema[] = [];
      for (const part of parts) {
        for (const one of interpreter.childSchemas(part, parent, key))
          if (!interpreter.accepts(one, child)) broken.push(one);
        if (typeof key === "string" && !interpreter.accepts(part.propertyNames, key)) broken.push(false);
      }
      if (broken.length === 0 || ++invalid > MAX_INVALID_MEMBERS) continue;
      const problem = keyProblem?.(key);
      if (problem) this.add([...path, key], problem);
      else for (const one of broken) this.value(one, child, [...path, key]);
    }
    const more = invalid - MAX_INVALID_MEMBERS;
    if (more > 0)
      this.add(path, `${more} more of its ${isObject(parent) ? "properties" : "items"} are invalid`);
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
    const issue = isObject(value) && members.length > 1 && undecidedUnionIssue(interpreter, members, value);
    if (issue) return this.add([...path, ...issue.path], issue.message);
    const meant = closestMember(interpreter, members, value);
    if (meant === undefined) this.mismatch({ anyOf: all }, value, path);
    else this.value(meant, value, path);
  }

  private add(path: Path, message: string): void {
    const issue = { path, message };
    if (this.issues.length < MAX_ISSUES && !this.issues.some((known) => equalJson(known, issue)))
      this.issues.push(issue);
  }
}
