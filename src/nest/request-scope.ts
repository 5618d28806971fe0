// Nest's own helper for code outside controllers leaves out an enhancer that it has no instance of, such as a
// request-scoped global guard. So enhancers are resolved here, where a missing one is an error.
import type { Type } from "@nestjs/common";
import { ContextIdFactory, ModuleRef, type ApplicationConfig, type ContextId } from "@nestjs/core";
import type { NestTool, Provided } from "./discover-tools.js";
import type { ToolcribOptions } from "./options.js";

const GLOBALS = {
  guards: (config: ApplicationConfig) => [config.getGlobalGuards(), config.getGlobalRequestGuards()] as const,
  interceptors: (config: ApplicationConfig) =>
    [config.getGlobalInterceptors(), config.getGlobalRequestInterceptors()] as const,
  pipes: (config: ApplicationConfig) => [config.getGlobalPipes(), config.getGlobalRequestPipes()] as const,
};

type Kind = keyof typeof GLOBALS;

/** Gives the instances of providers, guards, interceptors and pipes that belong to one request. */
export class RequestScope {
  readonly #id: ContextId;

  constructor(
    readonly request: object | undefined,
    private readonly config: ApplicationConfig,
    readonly dataOf: ToolcribOptions["data"],
  ) {
    this.#id = request ? ContextIdFactory.getByRequest(request) : ContextIdFactory.create();
  }

  /** The instance of a provider or controller. */
  instanceOf<T>(provided: Provided, token: unknown = provided.token): Promise<T> {
    const module = moduleOf(provided);
    module.registerRequestByContextId(this.request, this.#id);
    return module.resolve<T>(token as Type<T>, this.#id, { strict: true });
  }

  /** Whether any enhancer of this kind applies to a tool. */
  has(kind: Kind, tool: NestTool): boolean {
    return [...GLOBALS[kind](this.config), declaredOn(tool, kind)].some((list) => list.length > 0);
  }

  /** The enhancers of a tool in Nest's order: global ones, the class's, the method's. */
  async enhancersOf<T>(kind: Kind, tool: NestTool): Promise<T[]> {
    const [shared, scoped] = GLOBALS[kind](this.config);
    const instances = [...shared] as T[];
    for (const provided of scoped) instances.push(await this.instanceOf<T>(provided));
    return [...instances, ...(await this.instancesOf<T>(declaredOn(tool, kind), tool))];
  }

  /** The instances for a list of enhancers, each of which is a class or an instance already. */
  async instancesOf<T>(enhancers: readonly object[], { provided }: NestTool): Promise<T[]> {
    const instances: T[] = [];
    for (const enhancer of enhancers) {
      if (typeof enhancer !== "function") instances.push(enhancer as T);
      else if (provided.host?.injectables.has(enhancer))
        instances.push(await this.instanceOf<T>(provided, enhancer));
      else {
        // Nest registers no enhancers for a provider from `useClass`, `useFactory` or `useValue`.
        moduleOf(provided).registerRequestByContextId(this.request, this.#id);
        instances.push(await moduleOf(provided).create(enhancer as Type<T>, this.#id));
      }
    }
    return instances;
  }
}

function declaredOn({ owner, handler }: NestTool, kind: Kind): object[] {
  return [owner, handler].flatMap((target) => (Reflect.getMetadata(`__${kind}__`, target) ?? []) as object[]);
}

function moduleOf({ host, name }: Provided): ModuleRef {
  const module = host?.getProviderByKey<ModuleRef>(ModuleRef).instance;
  if (!module) throw new Error(`${String(name)} belongs to no module.`);
  return module;
}
