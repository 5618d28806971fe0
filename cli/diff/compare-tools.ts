import type { ToolDefinition } from "../../src/call/tool-definition.js";
import { equalJson } from "../../src/json/json.js";
import type { Change } from "./change.js";
import { compareSchemas } from "./compare-schemas.js";

/** A change, and the tool, resource or prompt that has it. */
export interface NamedChange extends Change {
  readonly kind: "tool" | "resource" | "prompt";
  readonly name: string;
}

/** Every change between two lists of definitions, in the order of the old list. */
export function compareTools(
  before: readonly ToolDefinition[],
  after: readonly ToolDefinition[],
): NamedChange[] {
  // Resources of one name are known by their URIs. Any other keeps its identity when its URI changes.
  const shared = new Set([...sharedNames(before), ...sharedNames(after)]);
  const byKey = (definitions: readonly ToolDefinition[]): Map<string, ToolDefinition> =>
    new Map(
      definitions.map((each) => [`${each.kind} ${each.name} ${shared.has(each.name) && each.uri}`, each]),
    );
  const [old, now] = [byKey(before), byKey(after)];
  return [...new Map([...old, ...now])].flatMap(([key, { kind = "tool" as const, name }]) =>
    compareTool(old.get(key), now.get(key)).map((change) => ({ kind, name, ...change })),
  );
}

function sharedNames(definitions: readonly ToolDefinition[]): string[] {
  const names = definitions.flatMap(({ name, uri }) => (uri === undefined ? [] : name));
  return names.filter((name, at) => names.indexOf(name) !== at);
}

function compareTool(old: ToolDefinition | undefined, now: ToolDefinition | undefined): Change[] {
  const breaking = (message: string): Change => ({ verdict: "breaking", message });
  const compatible = (message: string): Change => ({ verdict: "compatible", message });
  if (!old) return [compatible("it is new")];
  if (!now) return [breaking("it was removed")];

  const changes = compareSchemas("input", old.parameters, now.parameters);
  if (old.output && now.output) changes.push(...compareSchemas("output", old.output, now.output));
  else if (old.output) changes.push(breaking("it no longer has an output schema"));
  else if (now.output) changes.push(compatible("it now has an output schema"));

  const [hints, newHints] = [old, now].map(({ annotations }) => new Map(Object.entries(annotations ?? {})));
  for (const hint of new Set([...(hints?.keys() ?? []), ...(newHints?.keys() ?? [])])) {
    const [from, to] = [hints?.get(hint), newHints?.get(hint)];
    if (hint === "readOnly" && from === true && to !== true)
      changes.push(breaking("it is no longer read-only"));
    else if (from !== to)
      changes.push(compatible(`its \`${hint}\` annotation is now ${JSON.stringify(to) ?? "unset"}`));
  }
  for (const key of ["uri", "mimeType"] as const)
    if (old[key] !== now[key])
      changes.push(breaking(`its ${key} is now ${JSON.stringify(now[key]) ?? "unset"}`));
  for (const key of ["description", "meta", "icons"] as const)
    if (!equalJson(old[key], now[key])) changes.push(compatible(`its ${key} changed`));
  return changes;
}
