import type { HidePlan } from "../../src/arguments/hide-plan.js";
import type { ResultPlan } from "../../src/arguments/result-plan.js";
import type { ClassReference } from "./dto/class-reference.js";
import type { JsonSchema } from "../../src/json/json.js";
import type { ts } from "../compiler.js";
import { diagnosticAt, type Diagnostic } from "../diagnostic.js";
import { instanceClassesFor, type InstanceClasses } from "./hidden/instance-classes.js";
import { planHiding } from "./hidden/plan.js";
import { OPAQUE, type Scope } from "./origins/origin.js";
import { argumentOrigins } from "./origins/projections.js";
import type { Tracer } from "./origins/tracer.js";
import { findUnresolved } from "./origins/unresolved.js";
import { TypeReader } from "./read/type-reader.js";
import { finish } from "./schema/finish.js";
import { bytesOf } from "./schema/largest-part.js";
import { ArrayType } from "./schema/model.js";
import { mayBeText, streamItems } from "./stream-types.js";
import { admitsUndefined, definedMembers, unionType } from "./type-facts.js";

// An SDK's entities can all refer to each other, which would put megabytes into every tool's definition.
const MAX_OUTPUT_BYTES = 100_000;

/** What a tool's return type says about its results. */
export interface DescribedResult {
  /** The schema of the result's JSON form, if it has one. */
  readonly output?: JsonSchema;
  /** For a tool that may return `undefined`, and so has no `output`: the schema of its other results. */
  readonly optionalOutput?: JsonSchema;
  readonly result?: ResultPlan;
  readonly classes?: ClassReference[];
  /** The members to remove from each result, if the type hides any. */
  readonly hidden?: HidePlan;
  readonly diagnostics: Diagnostic[];
}

/** Describes the result of a tool. A stream is described as the array that it is drained into. `file` holds the tool. */
export function describeResult(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
  file: ts.SourceFile,
): DescribedResult {
  const classes = instanceClassesFor(tracer.checker, file);
  const output = describeOutput(tracer, signature, declaration, scope, classes);
  const { plan, depth, warnings: diagnostics } = planHiding(tracer, signature, declaration, classes);
  if (plan && depth !== undefined) {
    const message = `the return type expands without end or is very large, so hidden members are only removed ${depth} levels deep.`;
    const remedy =
      "Return a smaller type. A generic type should hold itself only with the same type arguments.";
    diagnostics.push(diagnosticAt(declaration.type ?? declaration, "warning", message, remedy));
  }
  return { ...(output && { output }), ...(plan && { hidden: plan }), diagnostics };
}

/** The schema of a result's JSON form, if it has one. Having none is never an error. */
function describeOutput(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
  classes: InstanceClasses,
): JsonSchema | undefined {
  const { checker } = tracer;
  const type = checker.getAwaitedType(signature.getReturnType());
  if (!type || admitsUndefined(type) || definedMembers(type).length === 0) return undefined;
  if (findUnresolved(declaration.type, checker)) return undefined;
  const origins = tracer
    .trace(declaration.type, scope)
    .flatMap((origin) => argumentOrigins([origin], (name) => /^Promise(?:Like)?$/.test(name), 0) ?? origin);

  const streams = definedMembers(type).map((member) => streamItems(checker, member, declaration));
  const isStream = streams.some((items) => items !== undefined);
  const item = unionType(
    checker,
    streams.flatMap((items) => items ?? []),
  );
  const isText = definedMembers(type).some((stream) => mayBeText(stream, item));
  const isIrregular =
    streams.includes(undefined) || admitsUndefined(item) || definedMembers(item).length === 0;
  if (isStream && (isText || isIrregular)) return undefined;

  const reader = new TypeReader(tracer, true, classes);
  const place = { subject: "the result", root: declaration, path: "" };
  const model = isStream
    ? new ArrayType(reader.readRoot(item, argumentOrigins(origins, () => true, 0) ?? OPAQUE, place))
    : reader.readRoot(type, origins, place);
  if (reader.diagnostics.length > 0) return undefined;
  const { schema, diagnostics } = finish(reader, model, () => place);
  const saysNothing = ["type", "anyOf"].every((keyword) => !(keyword in schema));
  return diagnostics.length > 0 || saysNothing || bytesOf(schema) > MAX_OUTPUT_BYTES ? undefined : schema;
}
