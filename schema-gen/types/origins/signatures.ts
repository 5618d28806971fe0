// Which of a type's signatures `infer` reads, as in `Parameters<T>` and `ReturnType<T>`.
import { ts } from "../../compiler.js";
import type { Leaf, Origin } from "./origin.js";
import { inherited } from "./projections.js";
import type { Tracer } from "./tracer.js";

/** A leaf that is one signature. */
export interface Signature extends Leaf {
  readonly node: ts.SignatureDeclaration;
}

/** The signature of `origin` that stands opposite `pattern`. The compiler pairs the two lists from their ends. */
export function signatureFor(
  tracer: Tracer,
  pattern: ts.SignatureDeclaration,
  origin: Origin,
): Signature | undefined {
  const all = origin.leaves.flatMap((leaf) => signaturesOf(tracer, leaf, constructs(pattern)));
  const siblings = ts.isTypeLiteralNode(pattern.parent) ? pattern.parent.members : [];
  const later = siblings.filter(
    ({ kind, name, pos }) =>
      pos > pattern.pos && kind === pattern.kind && name?.getText() === pattern.name?.getText(),
  );
  return all[Math.max(all.length - 1 - later.length, 0)];
}

/** A leaf's call signatures, or its construct signatures, in the compiler's order. */
function signaturesOf(tracer: Tracer, leaf: Leaf, isNew: boolean): Signature[] {
  const { node, scope } = leaf;
  const here = (nodes: readonly ts.Node[]) =>
    withoutImplementation(nodes.filter(ts.isFunctionLike))
      .filter((each) => constructs(each) === isNew)
      .map((each) => ({ node: each, scope }));
  const ofBases = () =>
    inherited(tracer, leaf).flatMap(({ leaves }) =>
      leaves.flatMap((base) => signaturesOf(tracer, base, isNew)),
    );
  const merged = () => tracer.checker.getTypeAtLocation(node).getNonNullableType().getSymbol()?.declarations;
  if (ts.isClassLike(node)) {
    const own = here(node.members.filter(ts.isConstructorDeclaration));
    return own.length > 0 ? own : ofBases();
  }
  if (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node)) {
    const bodies = ts.isTypeLiteralNode(node) ? [node] : (merged()?.filter(ts.isInterfaceDeclaration) ?? []);
    return [...here(bodies.flatMap(({ members }) => members.filter(isBareSignature))), ...ofBases()];
  }
  const overloadable =
    ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isMethodSignature(node);
  return here((overloadable && merged()) || [node]);
}

/** Whether a member of an object type is a call or construct signature. */
export function isBareSignature(node: ts.Node): boolean {
  return ts.isCallSignatureDeclaration(node) || ts.isConstructSignatureDeclaration(node);
}

function constructs(node: ts.Node): boolean {
  return (
    ts.isConstructorDeclaration(node) ||
    ts.isConstructorTypeNode(node) ||
    ts.isConstructSignatureDeclaration(node)
  );
}

/** Callers see a function's overloads, and never the signature of the body behind them. */
function withoutImplementation(nodes: ts.SignatureDeclaration[]): ts.SignatureDeclaration[] {
  return nodes.length > 1 ? nodes.filter((node) => !(node as ts.FunctionLikeDeclaration).body) : nodes;
}
