// Nest's own helper for code outside controllers leaves out an enhancer that it has no instance of, such as a
// request-scoped global guard. So enhancers are resolved here, where a missing one is an error.
import type { ExecutionContext, PipeTransform, Type } from "@nestjs/common";
import { ContextIdFactory, ModuleRef, type ApplicationConfig, type ContextId } from "@nestjs/core";
import type { NestMethod, Provided } from "./nest-method.js";
import { Gate } from "./gate.js";
import type { ToolcribOptions } from "./options.js";
import type { Parameter } from "./parameters.js";
import { userOf } from "./platform.js";

const GLOBALS = {
  guards: (config: ApplicationConfig) => [config.getGlobalGuards(), config.getGlobalRequestGuards()] as const,
  interceptors: (config: ApplicationConfig) =>
    [config.getGlobalInterceptors(), config.getGlobalRequestInterceptors()] as const,
  pipes: (config: ApplicationConfig) => [config.getGlobalPipes(), config.getGlobalRequestPipes()] as const,
};

type Kind = keyof typeof GLOBALS;

/** Gives the instances of providers, guards, interceptors and pipes that belong to one request. */
export class RequestScope {
  #knownId: ContextId | undefined;

  constructor(
    readonly request: object | undefined,
    private readonly config: ApplicationConfig,
    private readonly dataOf: ToolcribOptions["data"],
  ) {}

  get #id(): ContextId {
    return (this.#knownId ??= this.request
      ? ContextIdFactory.getByRequest(this.request)
      : ContextIdFactory.create());
  }

  /** The scope of another request to the same application. */
  for(request: object): RequestScope {
    return new RequestScope(request, this.config, this.dataOf);
  }

  /** What the request adds to the `data` of a call. Ask after the guards, which may set the user. */
  async data(): Promise<Record<string, unknown>> {
    const { request } = this;
    const user = request && userOf(request);
    return request ? { ...(user !== undefined && { user }), request, ...(await this.dataOf?.(request)) } : {};
  }

  /** The value of a decorated parameter, after the `shared` pipes and its own. */
  async valueOf(
    { read, isPiped, pipes, metadata }: Parameter,
    tool: NestMethod,
    context: ExecutionContext,
    shared: readonly PipeTransform[] = [],
  ): Promise<unknown> {
    let value = await read?.(context);
    if (!isPiped) return value;
    for (const pipe of [...shared, ...(await this.instancesOf<PipeTransform>(pipes, tool))])
      value = await pipe.transform(value, metadata);
    return value;
  }

  /** The instance of a provider or controller. */
  instanceOf<T>(provided: Provided, token: unknown = provided.token): Promise<T> {
    const module = moduleOf(provided);
    module.registerRequestByContextId(this.request, this.#id);
    return module.resolve<T>(token as Type<T>, this.#id, { strict: true });
  }

  /** Whether any guard applies to a tool, a global one included. */
  hasGuards(tool: NestMethod): boolean {
    return hasEnhancers(this.config, "guards", tool);
  }

  /** The enhancers of a tool in Nest's order: global ones, the class's, the method's. */
  async enhancersOf<T>(kind: Kind, tool: NestMethod): Promise<T[]> {
    const [shared, scoped] = GLOBALS[kind](this.config);
    const instances = shared.filter(isTheApplications) as T[];
    for (const provided of scoped) instances.push(await this.instanceOf<T>(provided));
    return [...instances, ...(await this.instancesOf<T>(declaredOn(tool, kind), tool))];
  }

  /** The instances for a list of enhancers, each of which is a class or an instance already. */
  async instancesOf<T>(enhancers: readonly object[], { provided }: NestMethod): Promise<T[]> {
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

/** Whether any enhancer of this kind applies to a tool. */
export function hasEnhancers(config: ApplicationConfig, kind: Kind, tool: NestMethod): boolean {
  return [...GLOBALS[kind](config).flat(), ...declaredOn(tool, kind)].some(isTheApplications);
}

function isTheApplications(enhancer: object): boolean {
  return !(enhancer instanceof Gate);
}

/** The enhancers on a tool's class and method. */
export function declaredOn({ owner, handler }: NestMethod, kind: Kind): object[] {
  return [owner, handler].flatMap((target) => (Reflect.getMetadata(`__${kind}__`, target) ?? []) as object[]);
}

/** The module that a provider or controller belongs to. */
export function moduleOf({ host, name }: Pick<Provided, "host" | "name">): ModuleRef {
  const module = host?.getProviderByKey<ModuleRef>(ModuleRef).instance;
  if (!module) throw new Error(`${String(name)} belongs to no module.`);
  return module;
}
