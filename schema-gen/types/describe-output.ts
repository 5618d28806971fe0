import type { JsonSchema } from "../../src/json/json.js";
import type { ts } from "../compiler.js";
import { OPAQUE, type Scope } from "./origins/origin.js";
import { argumentOrigins } from "./origins/projections.js";
import type { Tracer } from "./origins/tracer.js";
import { findUnresolved } from "./origins/unresolved.js";
import { TypeReader } from "./read/type-reader.js";
import { planResult, type PlannedResult } from "./result/plan-result.js";
import { hidingClasses } from "./result/result-classes.js";
import { awaited } from "./result-types.js";
import { finish } from "./schema/finish.js";
import { bytesOf } from "./schema/largest-part.js";
import { ArrayType } from "./schema/model.js";
import { mayBeText, streamItems } from "./stream-types.js";
import { admitsUndefined, definedMembers, unionType } from "./type-facts.js";

// An SDK's entities can all refer to each other, which would put megabytes into every tool's definition.
const MAX_OUTPUT_BYTES = 100_000;

/** What a tool's return type says about its results. */
export interface DescribedResult extends PlannedResult {
  /** The schema of the result's JSON form, if it has one. */
  readonly output?: JsonSchema;
  /** For a tool that may return `undefined`, and so has no `output`: the schema of its other results. */
  readonly optionalOutput?: JsonSchema;
}

/** Describes the result of a tool. A stream is described as the array that it is drained into. `file` holds the tool. */
export function describeResult(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
  file: ts.SourceFile,
): DescribedResult {
  const type = awaited(tracer.checker, signature.getReturnType());
  const output = describeOutput(tracer, type, declaration, scope, file);
  return {
    ...(output && { [admitsUndefined(type) ? "optionalOutput" : "output"]: output }),
    ...planResult(tracer, signature, declaration, file),
  };
}

/** The schema of a result's JSON form, if it has one. Having none is never an error. */
function describeOutput(
  tracer: Tracer,
  type: ts.Type,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
  file: ts.SourceFile,
): JsonSchema | undefined {
  const { checker } = tracer;
  if (definedMembers(type).length === 0) return undefined;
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

  const reader = new TypeReader(tracer, true, (each) =>
    hidingClasses(
      checker,
      file,
      each,
      each.getProperties().map(({ name }) => name),
    ),
  );
  const place = { subject: "the result", root: declaration, path: "" };
  const model = isStream
    ? new ArrayType(reader.readRoot(item, argumentOrigins(origins, () => true, 0) ?? OPAQUE, place))
    : reader.readRoot(type, origins, place);
  if (reader.diagnostics.length > 0) return undefined;
  const { schema, diagnostics } = finish(reader, model, () => place);
  const saysNothing = ["type", "anyOf"].every((keyword) => !(keyword in schema));
  return diagnostics.length > 0 || saysNothing || bytesOf(schema) > MAX_OUTPUT_BYTES ? undefined : schema;
}
