import { cached } from "../../json/cached.js";
import { atPointer } from "../../json/json-pointer.js";
import { copyJson, isObject, setOwn } from "../../json/json.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import type { Schema, SchemaObject } from "../../schema/schema-object.js";
import type { Issue, Path } from "../issue.js";
import type { ParsedArguments, ValidArguments } from "../parsed-arguments.js";
import type { StandardSchema } from "../validate/standard-schema.js";
import { nodesLeadingTo, ValueWalk } from "../validate/value-walk.js";
import { fillOwnDefaults } from "./own-defaults.js";
import type { SchemaUse } from "./schema-use.js";
import { MAX_ISSUES, runSchema } from "./standard-check.js";

/** The parts of one value that schemas apply to, as a tree. */
interface Part {
  /** Several in a union: the first that accepts the part decides. */
  uses?: readonly SchemaUse[];
  readonly members: Map<string | number, Part>;
}

/** Makes the function that replaces each part of valid arguments by what its schema gives for it. */
export function usesRunner(
  graph: SchemaGraph,
  byPointer: Readonly<Record<string, SchemaUse>>,
): (valid: ValidArguments) => Promise<ParsedArguments> {
  const byNode = new Map(Object.entries(byPointer).map(([at, use]) => [atPointer(graph.root, at), use]));
  const nodes = nodesLeadingTo(graph, (node) => byNode.has(node));
  return async (valid) => {
    if (byPointer[""]?.optional && Object.keys(valid.json as object).length === 0) return valid;
    const walk = new UseWalk(graph, nodes, byNode);
    walk.visit(graph.root, valid.json);
    const issues: Issue[] = [];
    let keepsShape = true;
    const transformed: { schema: StandardSchema; path: Path }[] = [];

    async function run({ uses, members }: Part, value: unknown, path: Path): Promise<unknown> {
      if (uses) return runFirst(uses, value, path);
      if (value instanceof Set) return new Set((await run({ members }, [...value], path)) as unknown[]);
      if (typeof value !== "object" || value === null) return value;
      const object = value as Record<string, unknown>;
      for (const [key, part] of members) {
        if (issues.length >= MAX_ISSUES) break;
        const own = Object.hasOwn(object, key) ? object[key] : undefined;
        const given: unknown = value instanceof Map ? value.get(key) : own;
        const result = await run(part, given, [...path, key]);
        if (value instanceof Map) value.set(key, result);
        else if (result !== given) setOwn(object, String(key), result);
      }
      return value;
    }

    async function runFirst(uses: readonly SchemaUse[], value: unknown, path: Path): Promise<unknown> {
      const refusals: Issue[] = [];
      for (const { schema, keepsInput } of uses) {
        const loaded = await schema();
        const result = await runSchema(loaded, value);
        if (result.ok) {
          if (!keepsInput && !result.keepsShape) transformed.push({ schema: loaded, path });
          keepsShape &&= keepsInput ?? result.keepsShape;
          return keepsInput ? value : result.value;
        }
        refusals.push(...result.issues);
      }
      issues.push(...refusals.map((issue) => ({ ...issue, path: [...path, ...issue.path] })));
      return value;
    }

    const value = await run(walk.root, valid.value === valid.json ? copyJson(valid.json) : valid.value, []);
    const withDefaults = (): unknown =>
      transformed.reduce(
        (json, { schema, path }) => fillOwnDefaults(schema, json, path),
        copyJson(valid.json),
      );
    return issues.length > 0
      ? { ok: false, issues: issues.slice(0, MAX_ISSUES) }
      : { ...valid, value, keepsShape, withDefaults: keepsShape ? undefined : withDefaults };
  };
}

class UseWalk extends ValueWalk {
  readonly root: Part = { members: new Map() };

  constructor(
    graph: SchemaGraph,
    nodes: ReadonlySet<Schema>,
    private readonly byNode: ReadonlyMap<unknown, SchemaUse>,
  ) {
    super(graph, nodes);
  }

  /** JSON Schema cannot tell which of several schemas takes a value, so each is tried. */
  protected follow(accepting: Schema[]): Schema | undefined {
    const plain = accepting.find((member) => !this.byNode.has(member));
    if (plain === undefined) this.add(this.path, accepting);
    return plain;
  }

  protected leave(node: SchemaObject, value: unknown): unknown {
    this.add(this.path, [node]);
    for (const [key, property] of Object.entries(node.properties ?? {})) {
      const isFilled = this.byNode.get(property)?.fills && isObject(value) && !Object.hasOwn(value, key);
      if (isFilled) this.add([...this.path, key], [property]);
    }
    return value;
  }

  private add(path: Path, nodes: readonly Schema[]): void {
    const uses = nodes.flatMap((node) => this.byNode.get(node) ?? []);
    if (uses.length === 0) return;
    let part = this.root;
    for (const key of path) part = cached(part.members, key, () => ({ members: new Map() }));
    part.uses = uses;
  }
}
