// Questions to the router of Express or Fastify.
import type { HttpServer } from "@nestjs/common";
import { cached } from "../../json/cached.js";
import { isObject } from "../../json/json.js";
import type { PathTemplate } from "./path-template.js";

interface Fastify {
  ready(): PromiseLike<unknown>;
  findRoute(request: { method: string; url: string }): { params: object; searchParams?: unknown } | null;
}

interface Express {
  get(setting: "query parser fn"): ((query: string) => unknown) | undefined;
  readonly router?: { readonly stack: readonly Layer[] };
}

interface Layer {
  readonly route?: { readonly path: unknown; readonly methods: Readonly<Record<string, boolean>> };
  readonly matchers?: readonly ((path: string) => false | { params: object })[];
}

const readiness = new WeakMap<Fastify, PromiseLike<unknown>>();

/** Fastify finishes its routes only when it listens, or on this call. Each `ready()` would run its boot queue again. */
export async function routerIsReady(adapter: HttpServer): Promise<void> {
  const app = adapter.getInstance() as Fastify | Express;
  if ("ready" in app) await cached(readiness, app, () => app.ready());
}

/** Whether the application reads `a[b]=c` as an object. */
export function nestsQueries(adapter: HttpServer, method: string, path: string): boolean {
  const app = adapter.getInstance() as Fastify | Express;
  const parsed =
    "findRoute" in app
      ? app.findRoute({ method, url: `${path}?a[b]=c` })?.searchParams
      : app.get("query parser fn")?.("a[b]=c");
  return isObject(parsed) && isObject(parsed.a);
}

/**
 * Whether a route without variables, such as `/books/new`, answers the path that was filled in for `template`. It need not
 * be one of Nest's, and then nothing could stop it later.
 */
export function isFixedRoute(
  adapter: HttpServer,
  verb: string,
  template: PathTemplate,
  path: string,
): boolean {
  if (!template.variables.some(({ isOptional }) => !isOptional)) return false;
  const app = adapter.getInstance() as Fastify | Express;
  const isFixed = (match: { params: object } | false | null): boolean =>
    match ? Object.keys(match.params).length === 0 : false;
  if ("findRoute" in app) return isFixed(app.findRoute({ method: verb, url: path }));
  const layers = app.router?.stack.filter(({ route }) => route?.methods[verb.toLowerCase()]) ?? [];
  const own = layers.findLastIndex(({ route }) => route?.path === template.text);
  return layers.some(({ matchers }, index) => index < own && matchers?.some((match) => isFixed(match(path))));
}
