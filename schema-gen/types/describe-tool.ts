import type { Binding } from "../../src/arguments/generated-format.js";
import type { JsonSchema } from "../../src/json/json.js";
import { ts } from "../compiler.js";
import { diagnosticAt } from "../diagnostic.js";
import { allOrNothing, describeInput, type DescribedType } from "./describe-input.js";
import { describeOutput } from "./describe-output.js";
import { parametersOf, signatureDocs } from "./docs/signature-docs.js";
import { NO_SCOPE, type Scope } from "./origins/origin.js";
import { functionScope, methodScope } from "./origins/tool-scope.js";
import type { Tracer } from "./origins/tracer.js";
import { bindParameters } from "./parameters.js";
import { unresolved } from "./read/refusals.js";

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

/** All that a tool's signature and comments say. */
export interface DescribedTool extends DescribedType {
  /** Empty if there is no doc comment. */
  readonly description: string;
  readonly output?: JsonSchema;
  readonly bindings: Binding[];
  /** The number of parameters, unless there is a rest parameter. */
  readonly count: number | undefined;
}

/** Describes a method or function. */
export function describeTool(tracer: Tracer, site: ToolSite): DescribedTool {
  const { checker } = tracer;
  const { name, declaration } = site;
  const { description, diagnostics, parameters: comments } = signatureDocs(declaration, name, checker);
  const [signature, ...overloads] = checker.getNonNullableType(site.type).getCallSignatures();
  if (!signature || overloads.length > 0 || checker.isImplementationOfOverload(declaration)) {
    const [cause, remedy] = signature
      ? ["has overloads, but a tool has one signature", "Merge them into one, or make a tool for each."]
      : unresolved();
    diagnostics.push(
      diagnosticAt(declaration.name ?? declaration, "error", `tool \`${name}\` ${cause}.`, remedy),
    );
    return { description, parameters: {}, bindings: [], count: undefined, diagnostics };
  }

  const nodes = parametersOf(declaration);
  const declared = signature.parameters.flatMap((symbol, index) => {
    const node = nodes[index] ?? symbol.valueDeclaration;
    if (!node || !ts.isParameter(node)) return [];
    return [{ node, type: checker.getTypeOfSymbol(symbol), written: writtenFor(checker, node, index) }];
  });
  const parameters = bindParameters(checker, declared, comments, diagnostics);
  const scope = scopeOf(tracer, site);
  const input = describeInput(tracer, name, declaration, parameters, scope);
  const output = describeOutput(tracer, signature, declaration, scope);
  const sole = parameters.find(({ binding, required }) => binding.from === "arguments" && !required);
  // Empty arguments stand for the parameter's absence where `{}` would not fit, or would hide its default.
  const absent = sole && (sole.node.initializer ?? input.parameters.required) ? sole.binding : undefined;
  const bindings = parameters.map(({ binding }): Binding =>
    binding === absent ? { ...binding, optional: true } : binding,
  );
  return {
    description,
    ...input,
    ...(absent && { parameters: allOrNothing(input.parameters) }),
    ...(output && { output }),
    bindings,
    count: parameters.some(({ node }) => node.dotDotDotToken) ? undefined : parameters.length,
    diagnostics: [...diagnostics, ...input.diagnostics],
  };
}

function scopeOf(tracer: Tracer, { owner, value, declaration }: ToolSite): Scope {
  if (owner) return methodScope(tracer, declaration, owner);
  return value ? functionScope(tracer, declaration, value) : NO_SCOPE;
}

/** The declaration that holds a parameter's type. In `const f: Handler = (id) => ...` it is the one in `Handler`. */
function writtenFor(
  checker: ts.TypeChecker,
  node: ts.ParameterDeclaration,
  index: number,
): ts.ParameterDeclaration {
  if (node.type || !(ts.isArrowFunction(node.parent) || ts.isFunctionExpression(node.parent))) return node;
  const [signature] = checker.getContextualType(node.parent)?.getCallSignatures() ?? [];
  const given = signature?.parameters[index]?.valueDeclaration;
  return given && ts.isParameter(given) && given.type && !given.dotDotDotToken ? given : node;
}
