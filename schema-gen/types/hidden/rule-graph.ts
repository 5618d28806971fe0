import type { HidePlan, HideRule, UnionMember } from "../../../src/arguments/hide-plan.js";

/** A `HideRule` under construction, which refers to other rules directly and not by index. */
export interface RuleNode {
  hide?: string[];
  omit?: string[];
  only?: string[];
  expose?: string[];
  instances?: [string, RuleNode][];
  properties?: [string, RuleNode][];
  values?: RuleNode;
  items?: RuleNode;
  toJSON?: RuleNode[];
  /** `describe` is only called if the union turns out to hide something. */
  anyOf?: { node: RuleNode; describe: () => Omit<UnionMember, "rule"> }[];
}

/** Numbers the rules from which something hidden can be reached, and drops the others. */
export function toPlan(root: RuleNode): HidePlan | undefined {
  const needed = neededNodes(root);
  if (!needed.has(root)) return undefined;
  const indexes = new Map([[root, 0]]);
  const indexOf = (node: RuleNode | undefined): number | undefined => {
    if (node && needed.has(node) && !indexes.has(node)) indexes.set(node, indexes.size);
    return node && indexes.get(node);
  };
  const plan: HideRule[] = [];
  // The loop also visits the nodes that `indexOf` adds on the way.
  for (const node of indexes.keys()) plan.push(toRule(node, indexOf));
  return plan;
}

function toRule(node: RuleNode, indexOf: (node: RuleNode | undefined) => number | undefined): HideRule {
  const values = indexOf(node.values);
  const items = indexOf(node.items);
  const properties = (node.properties ?? [])
    .map(([name, child]) => [name, indexOf(child) ?? null] as const)
    .filter(
      ([name, index]) => index !== null || (/^\d+$/.test(name) ? (items ?? values) : values) !== undefined,
    );
  const instances = (node.instances ?? []).flatMap(([name, child]) => {
    const index = indexOf(child);
    return index === undefined ? [] : [[name, index] as const];
  });
  const anyOf = node.anyOf?.map(({ node: member, describe }) => ({ rule: indexOf(member), describe }));
  return {
    ...(node.hide?.length && { hide: node.hide }),
    ...(node.omit?.length && { omit: node.omit }),
    ...(node.only && { only: node.only }),
    ...(node.expose?.length && { expose: node.expose }),
    ...(instances.length > 0 && { instances: Object.fromEntries(instances) }),
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(values !== undefined && { values }),
    ...(items !== undefined && { items }),
    ...(node.toJSON && { toJSON: node.toJSON.flatMap((each) => indexOf(each) ?? []) }),
    ...(anyOf?.some(({ rule }) => rule !== undefined) && {
      anyOf: anyOf.map(({ rule, describe }) => ({ ...(rule !== undefined && { rule }), ...describe() })),
    }),
  };
}

function neededNodes(root: RuleNode): Set<RuleNode> {
  const parents = new Map<RuleNode, RuleNode[]>([[root, []]]);
  for (const node of parents.keys()) {
    for (const child of childrenOf(node)) {
      if (!parents.has(child)) parents.set(child, []);
      parents.get(child)?.push(node);
    }
  }
  const needed = new Set(
    [...parents.keys()].filter(
      ({ hide, omit, only, expose }) => hide?.length || omit?.length || expose?.length || only,
    ),
  );
  for (const node of needed) for (const parent of parents.get(node) ?? []) needed.add(parent);
  return needed;
}

function childrenOf(parent: RuleNode): RuleNode[] {
  const { properties = [], instances = [], values, items, toJSON = [], anyOf = [] } = parent;
  const children = [
    ...[...properties, ...instances].map(([, node]) => node),
    ...anyOf.map(({ node }) => node),
    ...toJSON,
    values,
    items,
  ];
  return children.filter((node) => node !== undefined);
}
