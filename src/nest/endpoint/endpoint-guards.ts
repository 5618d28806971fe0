// Nest makes instances only of the guards that it finds on a controller, and `mcp.guards` may come from a provider.
import { Scope, type CanActivate, type OnModuleInit, type Type } from "@nestjs/common";
import { ContextIdFactory, type DiscoveryService, type ModuleRef } from "@nestjs/core";
import type { NestMcpOptions } from "../options.js";
import { moduleOf } from "../request-scope.js";

/** Gives a guard for one request. */
export type GuardSource = (request: object) => CanActivate | Promise<CanActivate>;

/** A guard that is a provider stays that provider. Any other class is made in `module`, with its providers. */
export async function guardSource(
  guard: NonNullable<NestMcpOptions["guards"]>[number],
  discovery: DiscoveryService,
  module: ModuleRef,
): Promise<GuardSource> {
  if (typeof guard !== "function") {
    if (typeof guard?.canActivate !== "function")
      throw new TypeError("ToolcribModule: `mcp.guards` must hold guards.");
    return () => guard;
  }
  const provided = discovery.getProviders().find(({ token }) => token === guard);
  if (!provided && !isRequestScoped(guard)) {
    const instance: CanActivate & Partial<OnModuleInit> = await module.create(guard);
    await instance.onModuleInit?.();
    return () => instance;
  }
  return (request) => {
    const id = ContextIdFactory.getByRequest(request);
    module.registerRequestByContextId(request, id);
    return provided ? moduleOf(provided).resolve(guard, id) : module.create(guard, id);
  };
}

function isRequestScoped(guard: Type): boolean {
  return (
    (Reflect.getMetadata("scope:options", guard) as { scope?: Scope } | undefined)?.scope === Scope.REQUEST
  );
}
