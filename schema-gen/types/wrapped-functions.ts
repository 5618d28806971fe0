// `functionTool(timed(refund))` has the wrapper's signature. The checker fills in the types of `refund`'s parameters,
// and forgets their tags and `Injected`. This carries them over, and stops the build where it cannot.
import { ts } from "../compiler.js";
import { diagnosticAt, isError, type Diagnostic } from "../diagnostic.js";
import { declaredParameters, type DeclaredParameter } from "./declared-parameters.js";
import { constrains, hasTag, type Doc } from "./docs/doc.js";
import { bare } from "./docs/literal-value.js";
import type { SignatureDocs } from "./docs/method-comment.js";
import { signatureDocs } from "./docs/signature-docs.js";
import { HIDING_TAGS } from "./docs/tag-names.js";
import { docsWithin } from "./origins/fingerprint.js";
import type { Scope } from "./origins/origin.js";
import { functionScope } from "./origins/tool-scope.js";
import type { Tracer } from "./origins/tracer.js";
import { locationOf } from "./read/refusals.js";
import { definedMembers, isPrimitive, symbolAt } from "./type-facts.js";

/** The parameters of a function, with their comments. */
export interface Signature {
  readonly declared: DeclaredParameter[];
  readonly docs: SignatureDocs;
}

/** A function, and the expression that gives it, if any. */
export interface FunctionSite {
  readonly name: string;
  readonly declaration: ts.SignatureDeclaration;
  readonly value?: ts.Expression;
}

/** A function that was given to a wrapper, and the type that the wrapper declares for it. */
interface Wrapped {
  readonly value: ts.Expression;
  readonly expected: ts.Type | undefined;
}

/** A parameter of a wrapped function. `typeParameter` is what the wrapper calls its type. */
interface Inner {
  readonly parameter: DeclaredParameter;
  readonly docs: readonly Doc[];
  readonly typeParameter: ts.Type | undefined;
}

/** Reads the parameters of a signature. Those that a wrapper passes on keep what the wrapped function says of them. */
export function readSignature(
  tracer: Tracer,
  site: FunctionSite,
  signature: ts.Signature,
  scope: Scope,
  seen = new Set<ts.Node>(),
): Signature {
  const { checker } = tracer;
  const own = declaredParameters(tracer, signature, site.declaration, scope);
  const nodes = own.map(({ node }) => node);
  const docs = signatureDocs(site.declaration, site.name, checker, nodes);
  const inner = (site.value ? wrappedBy(site.value, checker, seen) : []).flatMap((wrapped) =>
    innerParameters(tracer, site.name, wrapped, seen, docs.diagnostics),
  );
  const sources = nodes.map((node) => {
    const written = node.type && checker.getTypeFromTypeNode(node.type);
    const typed = inner.filter(({ typeParameter }) => written && typeParameter === written);
    // Spread arguments keep the nodes of the wrapped function.
    return typed.length > 0 ? typed : inner.filter(({ parameter }) => parameter.node === node);
  });
  const passed = sources.map((all) => (all.length === 1 ? all[0] : undefined));
  const others = own.filter((_, index) => !passed[index]);
  for (const each of inner.filter((each) => !passed.includes(each))) {
    docs.diagnostics.push(...lostMarks(tracer, site, each, others));
  }
  const declared = own.map((parameter, index) => {
    const source = passed[index]?.parameter;
    if (!source) return parameter;
    const { origins, isInjected, written, node } = source;
    const dataKey = source.dataKey ?? (ts.isIdentifier(node.name) ? node.name.text : undefined);
    return { ...parameter, origins, written, isInjected, ...(dataKey !== undefined && { dataKey }) };
  });
  const parameters = docs.parameters.map((parameter, index) => ({
    ...parameter,
    docs: [...new Set([...parameter.docs, ...(passed[index]?.docs ?? [])])],
  }));
  return { declared, docs: { ...docs, parameters } };
}

function innerParameters(
  tracer: Tracer,
  name: string,
  { value, expected }: Wrapped,
  seen: Set<ts.Node>,
  diagnostics: Diagnostic[],
): Inner[] {
  const { checker } = tracer;
  const [signature] = checker.getTypeAtLocation(value).getCallSignatures();
  const declaration = signature?.getDeclaration();
  if (!signature || !declaration) return [];
  const scope = functionScope(tracer, declaration, value);
  const { declared, docs } = readSignature(tracer, { name, declaration, value }, signature, scope, seen);
  diagnostics.push(...docs.diagnostics.filter(isError));
  const pattern = expected?.getCallSignatures()[0]?.parameters ?? [];
  return declared.map((parameter, index) => {
    const type = pattern[index] && checker.getTypeOfSymbol(pattern[index]);
    const typeParameter = type?.isTypeParameter() ? type : undefined;
    return { parameter, docs: docs.parameters[index]?.docs ?? [], typeParameter };
  });
}

/** The functions that an expression is made from: the arguments of its calls, and the `f` of `f.bind(…)`. */
function wrappedBy(expression: ts.Expression, checker: ts.TypeChecker, seen: Set<ts.Node>): Wrapped[] {
  const given = (value: ts.Expression, expected?: ts.Type): Wrapped[] =>
    checker.getTypeAtLocation(value).getCallSignatures().length > 0
      ? [{ value, expected }]
      : wrappedBy(value, checker, seen);
  const node = bare(expression);
  if (seen.has(node)) return [];
  seen.add(node);
  if (ts.isCallExpression(node)) {
    const parameters = checker.getResolvedSignature(node)?.getDeclaration()?.parameters ?? [];
    const callee = bare(node.expression);
    return [
      ...node.arguments.flatMap((argument, index) =>
        given(argument, parameters[index] && checker.getTypeAtLocation(parameters[index])),
      ),
      ...(ts.isPropertyAccessExpression(callee) && callee.name.text === "bind"
        ? given(callee.expression)
        : wrappedBy(callee, checker, seen)),
    ];
  }
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((element) => given(element));
  if (ts.isObjectLiteralExpression(node)) {
    return node.properties.flatMap((property) => {
      if (ts.isPropertyAssignment(property)) return given(property.initializer);
      return ts.isShorthandPropertyAssignment(property) ? given(property.name) : [];
    });
  }
  if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return [];
  const declaration = ts.isShorthandPropertyAssignment(node.parent)
    ? checker.getShorthandAssignmentValueSymbol(node.parent)?.valueDeclaration
    : symbolAt(node, checker)?.valueDeclaration;
  // In `wrapAll({ refund }).refund` the property is declared by the argument, whose function it no longer is.
  const isOwn = declaration && checker.getTypeAtLocation(declaration) === checker.getTypeAtLocation(node);
  if (ts.isPropertyAccessExpression(node) && !isOwn) return wrappedBy(node.expression, checker, seen);
  const holder = declaration && ts.isBindingElement(declaration) ? declaration.parent.parent : declaration;
  const source =
    holder && ts.isShorthandPropertyAssignment(holder)
      ? holder.name
      : (holder as Partial<ts.HasExpressionInitializer> | undefined)?.initializer;
  return source ? wrappedBy(source, checker, seen) : [];
}

/** The error for a marked parameter of a wrapped function that may get its value from one of `candidates`. */
function lostMarks(
  tracer: Tracer,
  site: FunctionSite,
  { parameter, docs }: Inner,
  candidates: readonly DeclaredParameter[],
): Diagnostic[] {
  const docsOn = ({ origins }: DeclaredParameter) => docsWithin(tracer, origins).map(([, doc]) => doc);
  const marks = [...docs, ...docsOn(parameter)].filter(
    (doc) => constrains(doc) || hasTag([doc], ...HIDING_TAGS),
  );
  const mayHoldIt = ({ type }: DeclaredParameter) =>
    definedMembers(type).some(
      (member) => !isPrimitive(member) || tracer.checker.isTypeAssignableTo(member, parameter.type),
    );
  const lacks = (candidate: DeclaredParameter) =>
    marks.some((mark) => !docsOn(candidate).some(({ node }) => node === mark.node));
  const suspects = candidates.filter((each) => !each.isInjected && mayHoldIt(each));
  if (!suspects.some(lacks)) return [];
  const what = parameter.isInjected ? "`Injected`" : "tags";
  const message = `tool \`${site.name}\` is a wrapper through which the ${what} of \`${parameter.node.name.getText()}\` (${locationOf(parameter.node)}) cannot be followed.`;
  const remedy =
    "Give the wrapper the type `<A extends unknown[], R>(fn: (...args: A) => R) => (...args: A) => R`, or make the tool of a function that declares the parameters and calls the wrapper.";
  return [diagnosticAt(site.value ?? site.declaration, "error", message, remedy)];
}
