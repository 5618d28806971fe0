import { subschemasOf } from "../schema/subschemas.js";
import { allNodes, AT, type SchemaNode, SchemaProblem, type SchemaTree, valuesOf } from "./schema-node.js";

const sum = (numbers: readonly number[]): number => numbers.reduce((total, each) => total + each, 0);
const characters = (values: readonly unknown[]): number => sum(values.map((value) => String(value).length));

function depthOf(node: SchemaNode): number {
  const deepest = subschemasOf(node).reduce((most, child) => Math.max(most, depthOf(child)), 0);
  return deepest + (node.type === "object" || node.type === "array" ? 1 : 0);
}

/** Throws a `SchemaProblem` if a strict schema is larger than OpenAI allows. */
export function checkOpenAILimits(tree: SchemaTree): void {
  const nodes = allNodes(tree);
  const names = nodes.flatMap((node) => Object.keys(node.properties ?? {}));
  const lists = nodes.map((node) => valuesOf(node) ?? []);
  const longLists = lists.filter((values) => values.length > 250);
  const limits: [count: number, limit: number, what: string][] = [
    [names.length, 5000, "properties"],
    [Math.max(...[tree.root, ...tree.defs.values()].map(depthOf)), 10, "levels of nesting"],
    [lists.flat().length, 1000, "enum values"],
    [characters([...names, ...tree.defs.keys(), ...lists.flat()]), 120_000, "characters of names and values"],
    [Math.max(0, ...longLists.map(characters)), 15_000, "characters in an enum of over 250 values"],
  ];
  for (const [count, limit, what] of limits) {
    if (count <= limit) continue;
    throw new SchemaProblem("", `it has ${count} ${what}, and the limit is ${limit}`, "Make it smaller.");
  }
}

/** Throws a `SchemaProblem` if a schema has references left, which Anthropic's strict mode cannot unroll. */
export function checkAnthropicLimits(tree: SchemaTree): void {
  const reference = allNodes(tree).find((node) => node.$ref !== undefined);
  if (!reference) return;
  throw new SchemaProblem(
    reference[AT] ?? "",
    "one of its types is recursive or very large",
    "Use a flat list whose entries name their parent.",
  );
}

/** What Anthropic allows, summed over the strict tools of one request. */
export const ANTHROPIC_BUDGET = { "strict tools": 20, "optional parameters": 24, "union parameters": 16 };

/** How much of each limit a request or a tool has or takes. */
export type Budget = Readonly<Record<string, number>>;

/** What one strict schema takes of `ANTHROPIC_BUDGET`. */
export function costOf(tree: SchemaTree): typeof ANTHROPIC_BUDGET {
  const nodes = allNodes(tree);
  const optional = nodes.map(
    (node) => Object.keys(node.properties ?? {}).length - (node.required?.length ?? 0),
  );
  return {
    "strict tools": 1,
    "optional parameters": sum(optional),
    "union parameters": nodes.filter((node) => node.anyOf).length,
  };
}
