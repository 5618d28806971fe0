import type { HidePlan } from "../../src/arguments/hide-plan.js";
import type { JsonSchema } from "../../src/json/json.js";
import type { ts } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import type { Scope } from "./origins/origin.js";
import { argumentOrigins } from "./origins/projections.js";
import type { Tracer } from "./origins/tracer.js";
import { findUnresolved } from "./origins/unresolved.js";
import { TypeReader } from "./read/type-reader.js";
import { finish } from "./schema/finish.js";
import { admitsUndefined, definedMembers } from "./type-facts.js";

/** What a tool's return type says about its results. */
export interface DescribedResult {
  /** The schema of the result's JSON form, if it has one. */
  readonly output?: JsonSchema;
  /** The members to remove from each result, if the type hides any. */
  readonly hidden?: HidePlan;
  readonly diagnostics: Diagnostic[];
}

/** Describes the result of a tool. */
export function describeResult(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
): DescribedResult {
  const output = describeOutput(tracer, signature, declaration, scope);
  return { ...(output && { output }), diagnostics: [] };
}

/** The schema of a result's JSON form, if it has one. Having none is never an error. */
export function describeOutput(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
): JsonSchema | undefined {
  const type = tracer.checker.getAwaitedType(signature.getReturnType());
  if (!type || admitsUndefined(type) || definedMembers(type).length === 0) return undefined;
  if (findUnresolved(declaration.type, tracer.checker)) return undefined;
  const origins = tracer
    .trace(declaration.type, scope)
    .flatMap((origin) => argumentOrigins([origin], (name) => /^Promise(?:Like)?$/.test(name), 0) ?? origin);
  const reader = new TypeReader(tracer, true);
  const place = { subject: "the result", root: declaration, path: "" };
  const model = reader.readRoot(type, origins, place);
  if (reader.diagnostics.length > 0) return undefined;
  const { schema, diagnostics } = finish(reader, model, () => place);
  const saysNothing = ["type", "anyOf"].every((keyword) => !(keyword in schema));
  return diagnostics.length > 0 || saysNothing ? undefined : schema;
}
