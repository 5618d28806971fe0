import type { Type } from "@nestjs/common";
import type { ApplicationConfig, DiscoveryService, HttpAdapterHost, ModulesContainer } from "@nestjs/core";
import type { ExecutableTool } from "../call/call.js";
import { messageOf } from "../call/tool-error.js";
import type { SideKind, ToolDefinition } from "../call/tool-definition.js";
import { TOOLBOX, type OwnBox } from "../toolbox/own-box.js";
import { toOwnBox } from "../toolbox/to-tool-box.js";
import { ToolBoxSet } from "../toolbox/tool-box-set.js";
import type { NestMethod, Provided } from "./nest-method.js";
import { parametersOf } from "./parameters.js";
import { hasEnhancers } from "./request-scope.js";
import { routeOf } from "./route/route.js";
import type { RoutedTool } from "./route/routed-call.js";
import { routedTool } from "./route/routed-tool.js";

const SIDE_KINDS = ["resource", "prompt", "completion"] as const;

/** A method, with the tool that calls its route if it has one. */
export interface NestTool extends NestMethod {
  readonly definition: ToolDefinition;
  readonly routed: RoutedTool | undefined;
  readonly isIntercepted: boolean;
}

/** All the tools of an application. Of two with one name, the first wins. */
export interface DiscoveredTools {
  readonly description: string | undefined;
  readonly definitions: readonly ToolDefinition[];
  /** Only resources can share a name. */
  readonly byName: ReadonlyMap<string, readonly NestTool[]>;
  readonly sides: Partial<Record<SideKind, DiscoveredTools>>;
}

/** The parts of the application that tools are found in. */
export interface Application {
  readonly discovery: DiscoveryService;
  readonly modules: ModulesContainer;
  readonly config: ApplicationConfig;
  readonly http: HttpAdapterHost;
}

/** A `@toolbox` provider or controller, and its tools, its resources, its prompts or their completions. */
interface Source {
  readonly provided: Provided;
  readonly owner: Type;
  readonly box: OwnBox;
  readonly isController: boolean;
}

/** Finds the `@toolbox` classes. It reads their prototypes, because a request-scoped one has no instance yet. */
export function discoverTools(application: Application): DiscoveredTools {
  const { discovery } = application;
  const controllers = new Set(discovery.getControllers());
  const controllerClasses = new Set([...controllers].map(classOf));
  const sources = new Map<unknown, Source>();
  for (const provided of [...discovery.getProviders(), ...controllers]) {
    const owner = classOf(provided);
    const isController = controllers.has(provided);
    if (provided.isAlias || !owner?.prototype || !(TOOLBOX in owner.prototype)) continue;
    // One instance may be provided under several tokens, and a controller may be a provider too.
    const identity: unknown = provided.instance ?? provided;
    if (sources.has(identity) || (controllerClasses.has(owner) && !isController)) continue;
    sources.set(identity, {
      provided,
      owner,
      isController,
      box: toOwnBox(Object.create(owner.prototype) as object),
    });
  }
  const sides = SIDE_KINDS.flatMap((kind) => {
    const having = [...sources.values()].flatMap((source) => {
      const side = source.box.sideBox(kind);
      return side ? [{ ...source, box: toOwnBox(side) }] : [];
    });
    return having.length > 0 ? [[kind, { ...toolsOf(having, application, kind), sides: {} }] as const] : [];
  });
  return { ...toolsOf([...sources.values()], application), sides: Object.fromEntries(sides) };
}

function toolsOf(
  sources: readonly Source[],
  application: Application,
  kind?: SideKind,
): Omit<DiscoveredTools, "sides"> {
  // It warns of a name that is taken, and joins the classes' descriptions.
  const set = new ToolBoxSet();
  const byName = new Map<string, NestTool[]>();
  for (const { provided, owner, box, isController } of sources) {
    set.add(box);
    for (const { name, uri } of box.definitions()) {
      const named = byName.get(name) ?? [];
      if (named.some(({ definition }) => definition.uri === uri)) continue;
      const found = methodOf(provided, owner, box.resolveTool(name)?.tool);
      const routed = isController ? routedToolOf(found, application, kind) : undefined;
      const isIntercepted = hasEnhancers(application.config, "interceptors", found);
      // An interceptor may give the result another shape than the return type has.
      const { output: _output, ...untyped } = found.tool.definition;
      const definition = routed?.tool.definition ?? (isIntercepted ? untyped : found.tool.definition);
      byName.set(name, [...named, { ...found, definition, routed, isIntercepted }]);
    }
  }
  const definitions = Object.freeze([...byName.values()].flat().map(({ definition }) => definition));
  return { description: set.description, definitions, byName };
}

function methodOf(provided: Provided, owner: Type, resolved: object | undefined): NestMethod {
  const tool = resolved as ExecutableTool | undefined;
  if (!tool?.method)
    throw new TypeError(
      `${owner.name} uses another copy of toolcrib. Install one version: run \`npm dedupe\`.`,
    );
  const { method, bindings = [] } = tool;
  const handler = Reflect.get(owner.prototype, method) as NestMethod["handler"];
  return { tool, provided, owner, method, handler, parameters: parametersOf(owner, method, bindings) };
}

function routedToolOf(
  found: NestMethod,
  { modules, config, http }: Application,
  kind?: SideKind,
): RoutedTool | undefined {
  const module = found.provided.host?.metatype ?? {};
  const modulePath = (Reflect.getMetadata(`__module_path__${modules.applicationId}`, module) ??
    Reflect.getMetadata("__module_path__", module)) as string | undefined;
  const route = routeOf({ ...found, modulePath }, config, http.httpAdapter?.getType());
  try {
    if (route && kind === "completion")
      throw new TypeError(
        "its `complete` functions would run without the route's middleware. Move it to a provider",
      );
    return route && routedTool(found, route, hasEnhancers(config, "pipes", found));
  } catch (cause) {
    throw new TypeError(`${found.owner.name}.${found.method} cannot be a tool: ${messageOf(cause)}.`, {
      cause,
    });
  }
}

/** The class of a provider. One from `useValue` or `useFactory` is known by its instance, or else by its token. */
function classOf({ metatype, inject, instance, token }: Provided): Type | undefined {
  if (metatype && !inject) return metatype as Type;
  const made = (instance as object | undefined)?.constructor;
  return (made && made !== Object ? made : typeof token === "function" ? token : undefined) as
    Type | undefined;
}
