import "reflect-metadata/lite";
import { cached } from "../src/json/cached.js";

/** Where NestJS's `@UseGuards` records its guards. */
const GUARDS = "__guards__";

const guarded = /* @__PURE__ */ new WeakMap<object, boolean>();

function hasGuards(target: object | undefined): boolean {
  if (typeof target !== "function") return false;
  return cached(guarded, target, () => ((Reflect.getMetadata(GUARDS, target) ?? []) as unknown[]).length > 0);
}

/** Throws if a method or its class has NestJS guards, which only `toolcrib/nest` can run. */
export function refuseNestGuards(instance: object, method: object, tool: string): void {
  if (!hasGuards(method) && !hasGuards(instance.constructor)) return;
  throw new Error(
    `Tool \`${tool}\` did not run: it has @UseGuards, and a direct call would skip them. Use NestTools.for(request) from "toolcrib/nest".`,
  );
}
