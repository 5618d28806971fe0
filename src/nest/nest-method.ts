import type { Type } from "@nestjs/common";
import type { DiscoveryService } from "@nestjs/core";
import type { ExecutableTool } from "../call/call.js";
import type { Parameter } from "./parameters.js";

/** Nest's record of one provider or controller. */
export type Provided = ReturnType<DiscoveryService["getProviders"]>[number];

/** A `@tool` method of a provider or controller. */
export interface NestMethod {
  readonly tool: ExecutableTool;
  readonly provided: Provided;
  readonly owner: Type;
  readonly method: string;
  /** The method as it is declared, which holds Nest's metadata. */
  readonly handler: (...params: unknown[]) => unknown;
  readonly parameters: readonly Parameter[];
}
