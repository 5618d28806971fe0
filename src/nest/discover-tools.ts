import type { Type } from "@nestjs/common";
import type { DiscoveryService } from "@nestjs/core";
import type { ExecutableTool } from "../call/call.js";
import { TOOLBOX } from "../toolbox/own-box.js";
import { toOwnBox } from "../toolbox/to-tool-box.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import { parametersOf, type Parameter } from "./parameters.js";

/** Nest's record of one provider or controller. */
export type Provided = ReturnType<DiscoveryService["getProviders"]>[number];

/** A `@tool` method of a provider or controller. */
export interface NestTool {
  readonly tool: ExecutableTool;
  readonly provided: Provided;
  readonly owner: Type;
  readonly method: string;
  /** The method as it is declared, which holds Nest's metadata. */
  readonly handler: (...params: unknown[]) => unknown;
  readonly parameters: readonly Parameter[];
}

/** All the tools of an application. Of two with one name, the first wins. */
export interface DiscoveredTools {
  readonly set: ToolBoxSet;
  readonly byName: ReadonlyMap<string, NestTool>;
}

/** Finds the `@toolbox` classes. It reads their prototypes, because a request-scoped one has no instance yet. */
export function discoverTools(discovery: DiscoveryService): DiscoveredTools {
  const set = new ToolBoxSet();
  const byName = new Map<string, NestTool>();
  const seen = new Set<unknown>();
  for (const provided of [...discovery.getProviders(), ...discovery.getControllers()]) {
    const owner = classOf(provided);
    if (provided.isAlias || !owner?.prototype || !(TOOLBOX in owner.prototype)) continue;
    // One instance may be provided under several tokens.
    const identity: unknown = provided.instance ?? provided;
    if (seen.has(identity)) continue;
    seen.add(identity);
    const box = toOwnBox(Object.create(owner.prototype) as object);
    set.add(box);
    for (const { name } of box.definitions()) {
      const tool = box.resolveTool(name)?.tool;
      if (!tool || "delegate" in tool || !tool.method)
        throw new TypeError(
          `${owner.name} uses another copy of toolcrib. Install one version: run \`npm dedupe\`.`,
        );
      const { method } = tool;
      const handler = Reflect.get(owner.prototype, method) as NestTool["handler"];
      const parameters = parametersOf(owner, method, tool.bindings ?? []);
      if (!byName.has(name)) byName.set(name, { tool, provided, owner, method, handler, parameters });
    }
  }
  return { set, byName };
}

/** The class of a provider. One from `useValue` or `useFactory` is known by its instance, or else by its token. */
function classOf({ metatype, inject, instance, token }: Provided): Type | undefined {
  if (metatype && !inject) return metatype as Type;
  const made = (instance as object | undefined)?.constructor;
  return (made && made !== Object ? made : typeof token === "function" ? token : undefined) as
    Type | undefined;
}
