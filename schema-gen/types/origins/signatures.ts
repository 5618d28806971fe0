// What `infer` reads from a type's signatures, as in `Parameters<T>` and `ReturnType<T>`.
import { ts } from "../../compiler.js";
import { parametersOf } from "../docs/signature-docs.js";
import { lostIn } from "./lost.js";
import type { Leaf, TypeSyntax } from "./origin.js";
import { elementOrigins, inherited, project, projectWhole } from "./projections.js";
import type { TraceContext } from "./trace-context.js";

/** A part of the pattern after `extends`, paired with the origins of the matching part of the checked type. */
export type PatternPair = [ts.Node | undefined, TypeSyntax[] | undefined];

/** A leaf that is one signature. */
interface Signature extends Leaf {
  readonly node: ts.SignatureDeclaration;
}

/** Pairs the return type and the parameters of a function pattern with the origins that they match. */
export function signaturePairs(
  tracer: TraceContext,
  pattern: ts.SignatureDeclaration,
  origins: TypeSyntax[],
): PatternPair[] {
  const fromSignatures = (read: (signature: Signature) => TypeSyntax[]) => {
    const found = projectWhole(origins, (origin) => {
      const signature = signatureFor(tracer, pattern, origin);
      return signature && read(signature);
    });
    return found?.length ? found : undefined;
  };
  // The leaf of a signature also represents the tuple of its parameters.
  const listOf = ({ node, scope }: Signature): TypeSyntax[] => [{ leaves: [{ node, scope }], docs: [] }];
  const restOf = (signature: Signature, start: number): TypeSyntax[] => {
    const last = Math.max(signature.node.parameters.length - 1, start);
    const slots = Array.from({ length: last - start + 1 }, (_, offset) => start + offset);
    const held = slots.flatMap((index) => elementOrigins(tracer, listOf(signature), index) ?? []);
    return [lostIn(tracer, held)];
  };
  const instances = project(origins, ({ node, scope }) =>
    ts.isClassLike(node) ? [{ leaves: [{ node, scope }], docs: [] }] : undefined,
  );
  return [
    [pattern.type, instances ?? fromSignatures(({ node, scope }) => tracer.trace(node.type, scope))],
    ...parametersOf(pattern).map(({ type, dotDotDotToken }, index): PatternPair => {
      if (!dotDotDotToken) return [type, elementOrigins(tracer, fromSignatures(listOf) ?? [], index)];
      return [type, fromSignatures((each) => (index === 0 ? listOf(each) : restOf(each, index)))];
    }),
  ];
}

/** The overload of `origin` that `pattern` matches. The compiler pairs overloads from the last one backwards. */
function signatureFor(
  tracer: TraceContext,
  pattern: ts.SignatureDeclaration,
  origin: TypeSyntax,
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
function signaturesOf(tracer: TraceContext, leaf: Leaf, isNew: boolean): Signature[] {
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

/** Drops the implementation signature of an overloaded function, which callers cannot see. */
function withoutImplementation(nodes: ts.SignatureDeclaration[]): ts.SignatureDeclaration[] {
  return nodes.length > 1 ? nodes.filter((node) => !(node as ts.FunctionLikeDeclaration).body) : nodes;
}
