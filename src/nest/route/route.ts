// Where a controller's method is served.
import { RequestMethod, VersioningType, type Type, type VERSION_NEUTRAL } from "@nestjs/common";
import type { ApplicationConfig } from "@nestjs/core";
import { RoutePathFactory } from "@nestjs/core/router/route-path-factory.js";
import { PathTemplate } from "./path-template.js";

type Version = string | typeof VERSION_NEUTRAL;

/** The request that reaches one method. */
export interface Route {
  readonly verb: string;
  readonly paths: readonly PathTemplate[];
  /** The headers that choose its version. `undefined` removes the caller's. */
  readonly headers: Readonly<Record<string, string | undefined>>;
}

/** A controller's method, and the path that `RouterModule` gave its module. */
export interface Handler {
  readonly owner: Type;
  readonly handler: object;
  readonly modulePath: string | undefined;
}

/** The route of a method, with the global prefix and the version. Of several versions, it has the first. */
export function routeOf(
  { owner, handler, modulePath }: Handler,
  config: ApplicationConfig,
  platform: string | undefined,
): Route | undefined {
  const requestMethod = Reflect.getMetadata("method", handler) as RequestMethod | undefined;
  if (requestMethod === undefined) return undefined;
  // `RoutePathFactory` takes a list of paths too, whatever its types say.
  const pathOf = (target: object): string => Reflect.getMetadata("path", target) as string;
  const versioning = config.getVersioning();
  const versions = (Reflect.getMetadata("__version__", handler) ??
    Reflect.getMetadata("__version__", owner) ??
    versioning?.defaultVersion) as Version | Version[] | undefined;
  const version: Version | undefined = versioning && (Array.isArray(versions) ? versions[0] : versions);
  const paths = new RoutePathFactory(config).create(
    {
      globalPrefix: config.getGlobalPrefix(),
      modulePath,
      ctrlPath: pathOf(owner),
      methodPath: pathOf(handler),
      methodVersion: version,
      versioningOptions: versioning,
    },
    requestMethod,
  );
  const asked = typeof version === "string" ? version : undefined;
  const suffix = asked && versioning?.type === VersioningType.MEDIA_TYPE ? `;${versioning.key}${asked}` : "";
  return {
    verb: requestMethod === RequestMethod.ALL ? "POST" : RequestMethod[requestMethod],
    paths: paths.map((path) => new PathTemplate(path, platform === "fastify" ? "*" : "path")),
    headers: {
      accept: `application/json${suffix}`,
      ...(versioning?.type === VersioningType.HEADER && { [versioning.header.toLowerCase()]: asked }),
    },
  };
}
