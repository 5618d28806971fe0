import "reflect-metadata/lite";
import { cached } from "../src/json/cached.js";

/** Where NestJS records the guards of a class or a method, and the decorators of a method's parameters. */
const GUARDS = "__guards__";
const PARAMETERS = "__routeArguments__";

const guarded = /* @__PURE__ */ new WeakMap<object, boolean>();

/** Throws if a method has NestJS guards, or pipes or a schema on a parameter, which only `toolcrib/nest` can run. */
export function refuseNestGuards(instance: object, method: object, tool: string): void {
  const needsNest = (target: unknown): boolean =>
    typeof target === "function" &&
    cached(guarded, target, () => hasGuards(target) || hasPipes(instance, target.name));
  if (!needsNest(method) && !needsNest(instance.constructor)) return;
  throw new Error(
    `Tool \`${tool}\` did not run: it has @UseGuards or pipes, and a direct call would skip them. Use NestTools.for(request) from "toolcrib/nest".`,
  );
}

function hasGuards(target: object): boolean {
  return ((Reflect.getMetadata(GUARDS, target) ?? []) as unknown[]).length > 0;
}

function hasPipes({ constructor }: object, method: string): boolean {
  const parameters = (constructor && Reflect.getMetadata(PARAMETERS, constructor, method)) as
    Record<string, { pipes?: unknown[]; schema?: unknown }> | undefined;
  return Object.values(parameters ?? {}).some(({ pipes, schema }) => pipes?.length || schema);
}
