import { ts } from "../compiler.js";
import { isInjected } from "./caller/injected.js";
import { requestDecorator } from "./caller/parameter-decorators.js";
import { overridden } from "./docs/inherited.js";
import { writtenType } from "./docs/jsdoc-types.js";
import { parametersOf } from "./docs/signature-docs.js";
import { NO_SCOPE, type TypeSyntax, type Scope } from "./origins/origin.js";
import type { Tracer } from "./origins/tracer.js";
import { admitsUndefined } from "./type-facts.js";

/** One parameter of a signature, as it was declared. */
export interface DeclaredParameter {
  readonly node: ts.ParameterDeclaration;
  readonly type: ts.Type;
  /** Its type annotation, if it has one. */
  readonly written: ts.TypeNode | undefined;
  readonly origins: TypeSyntax[];
  /** Whether it is `Injected`, here or in a method that this one overrides. */
  readonly isInjected: boolean;
  /** Whether it has a decorator such as `@CurrentUser()`, here or in a method that this one overrides. */
  readonly readsRequest: boolean;
  /** Its key in the call's `data`, if that is not its own name. */
  readonly dataKey?: string;
  /** The name that the model uses, if it is not the parameter's own. `@rename` overrides it. */
  readonly wireName?: string;
}

/** The parameters of a signature. `...args: Parameters<F>` stands for the parameters of `F`. */
export function declaredParameters(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
): DeclaredParameter[] {
  const { checker } = tracer;
  const nodes = parametersOf(declaration);
  const parents = overridden(declaration, checker).filter(ts.isFunctionLike).map(parametersOf);
  const typed = signature.parameters.flatMap((symbol, index) => {
    const node = nodes[index] ?? symbol.valueDeclaration;
    if (!node || !ts.isParameter(node)) return [];
    const type = checker.getTypeOfSymbol(symbol);
    return ((node.dotDotDotToken && spreadParameters(checker, type)) ?? [{ node, type }]).map((each) => ({
      ...each,
      own: node,
    }));
  });
  return typed.map(({ node, type, own }, index) => {
    const annotated = annotatedParameter(checker, node, index);
    const origins = tracer.traceDeclared(annotated, scope);
    const inherited = parents.flatMap((parent) => parent[index] ?? []);
    const all = [origins, ...inherited.map((each) => tracer.traceDeclared(each, NO_SCOPE))];
    return {
      node,
      type,
      written: writtenType(annotated) ?? writtenType(own),
      origins,
      isInjected: all.some(isInjected),
      readsRequest: [node, ...inherited].some((each) => requestDecorator(each, checker)),
    };
  });
}

/** Whether a function also runs without a value for a parameter. */
export function isOptionalParameter({ node, type }: DeclaredParameter): boolean {
  return node.questionToken !== undefined || node.initializer !== undefined || admitsUndefined(type);
}

/** The parameters that a tuple type was made from. The checker keeps them as the labels of its elements. */
function spreadParameters(checker: ts.TypeChecker, type: ts.Type) {
  if (!checker.isTupleType(type)) return undefined;
  const { labeledElementDeclarations: labels = [], elementFlags } = (type as ts.TupleTypeReference).target;
  const nodes = labels.filter((label) => label !== undefined && ts.isParameter(label));
  if (nodes.length < elementFlags.length || new Set(nodes).size < nodes.length) return undefined;
  const elements = checker.getTypeArguments(type as ts.TypeReference);
  return nodes.map((node, index) => ({
    node,
    // The tuple has only the element type of a rest parameter.
    type: node.dotDotDotToken ? checker.getTypeAtLocation(node) : (elements[index] ?? checker.getAnyType()),
  }));
}

/** The declaration that holds a parameter's type. In `const f: Handler = (id) => ...` it is the one in `Handler`. */
function annotatedParameter(
  checker: ts.TypeChecker,
  node: ts.ParameterDeclaration,
  index: number,
): ts.ParameterDeclaration {
  if (node.type || !(ts.isArrowFunction(node.parent) || ts.isFunctionExpression(node.parent))) return node;
  const [signature] = checker.getContextualType(node.parent)?.getCallSignatures() ?? [];
  const given = signature?.parameters[index]?.valueDeclaration;
  return given && ts.isParameter(given) && given.type && !given.dotDotDotToken ? given : node;
}
