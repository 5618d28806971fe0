import type { Binding } from "../../src/arguments/generated-format.js";
import type { ts } from "../compiler.js";
import { diagnosticAt } from "../diagnostic.js";
import {
  allOrNothing,
  describeInput,
  emptyMeansAbsent,
  InputReader,
  type DescribedType,
} from "./describe-input.js";
import { describeResult, type DescribedResult } from "./describe-output.js";
import { paragraphs } from "./docs/description.js";
import { readRoute, unsentParameters } from "./nest/route.js";
import { NO_SCOPE, type Scope } from "./origins/origin.js";
import { functionScope, methodScope } from "./origins/tool-scope.js";
import type { Tracer } from "./origins/tracer.js";
import { bindParameters } from "./parameters.js";
import { unresolved } from "./read/refusals.js";
import { readSignature } from "./wrapped-functions.js";

/** A method or function to describe. */
export interface ToolSite {
  readonly name: string;
  /** It supplies the parameters and the doc comment, and may be in a base class or a declaration file. */
  readonly declaration: ts.SignatureDeclaration;
  /** Its resolved type. For a method, that on the toolbox's instance type, so that a base's `T` is filled in. */
  readonly type: ts.Type;
  /** The toolbox's class, whose `extends` clause may give a base's `T` its tags. */
  readonly owner?: ts.ClassLikeDeclaration | undefined;
  /** The expression that gives a function, whose type arguments may do the same. */
  readonly value?: ts.Expression;
}

/** The schemas, description and bindings of one tool. */
export interface DescribedTool extends DescribedType, DescribedResult {
  /** Empty if there is no doc comment. */
  readonly description: string;
  readonly exampleRequests?: readonly string[];
  readonly bindings: Binding[];
}

/** Describes a method or function. */
export function describeTool(tracer: Tracer, site: ToolSite): DescribedTool {
  const { checker } = tracer;
  const { name, declaration } = site;
  const [signature, ...overloads] = checker.getNonNullableType(site.type).getCallSignatures();
  if (!signature || overloads.length > 0 || checker.isImplementationOfOverload(declaration)) {
    const [cause, remedy] = signature
      ? ["has overloads, but a tool has one signature", "Merge them into one, or make a tool for each."]
      : unresolved();
    const error = diagnosticAt(
      declaration.name ?? declaration,
      "error",
      `tool \`${name}\` ${cause}.`,
      remedy,
    );
    return { description: "", parameters: {}, bindings: [], diagnostics: [error] };
  }

  const scope = scopeOf(tracer, site);
  const { declared, docs } = readSignature(tracer, site, signature, scope);
  const { diagnostics } = docs;
  const route = readRoute(tracer, name, declaration, declared);
  const linked = site.owner ?? site.value ?? declaration;
  const probe = new InputReader(tracer, linked);
  const parameters = bindParameters({ tool: name, probe, diagnostics }, route.declared, docs.parameters);
  diagnostics.push(...route.diagnostics, ...unsentParameters(checker, name, declaration, parameters));
  const input = describeInput(tracer, name, declaration, parameters, linked);
  const result = describeResult(tracer, signature, declaration, scope, linked.getSourceFile());
  const absent = parameters.find((parameter) => emptyMeansAbsent(parameter, input.parameters))?.binding;
  const bindings = parameters.map(({ binding }): Binding =>
    binding === absent ? { ...binding, optional: true } : binding,
  );
  return {
    description: paragraphs([
      docs.description || route.description,
      docs.returns && `Returns: ${docs.returns}`,
    ]),
    ...(docs.exampleRequests.length > 0 && { exampleRequests: docs.exampleRequests }),
    ...input,
    ...(absent && { parameters: allOrNothing(input.parameters) }),
    ...result,
    bindings,
    diagnostics: [...diagnostics, ...input.diagnostics, ...result.diagnostics],
  };
}

function scopeOf(tracer: Tracer, { owner, value, declaration }: ToolSite): Scope {
  if (owner) return methodScope(tracer, declaration, owner);
  return value ? functionScope(tracer, declaration, value) : NO_SCOPE;
}
