import { ts } from "../../compiler.js";
import { constrains, lenient } from "../docs/doc.js";
import { membersOf, symbolAt } from "../type-facts.js";
import { docsWithin } from "./fingerprint.js";
import { bind, OPAQUE, withDocs, type Origin, type Scope } from "./origin.js";
import { argumentOrigins, elementOrigins, project, propertyOrigins } from "./projections.js";
import { isBareSignature, signatureFor, type Signature } from "./signatures.js";
import type { Tracer } from "./tracer.js";

type Inferred = [ts.InferTypeNode, Origin[]][];
type Hole = [ts.Node | undefined, Origin[] | undefined];

/** The origins of `A extends B ? C : D`: those of the branch taken, or of both if the syntax does not tell. */
export function traceConditional(tracer: Tracer, node: ts.ConditionalTypeNode, scope: Scope): Origin[] {
  const checked = tracer.trace(node.checkType, scope);
  const parameter = tracer.parameterOf(node.checkType);
  if (!parameter) return branch(tracer, node, scope, checked);
  return checked.flatMap(split).flatMap((member) => {
    return branch(tracer, node, bind(scope, parameter, [member]), [member]);
  });
}

/** The origins of `NoInfer<T>`, `Uppercase<T>` and the other types that the compiler works out itself. */
export function traceIntrinsic(tracer: Tracer, node: ts.Node, scope: Scope): Origin[] {
  const given = [...scope.values()][0]?.() ?? OPAQUE;
  const keeps = ts.isTypeAliasDeclaration(node.parent) && node.parent.name.text === "NoInfer";
  return keeps ? given : [lostIn(tracer, given)];
}

/** The origin of a type that was computed from `origins` in a way that cannot be followed. */
function lostIn(tracer: Tracer, origins: Origin[]): Origin {
  return { leaves: [], docs: [], lost: docsWithin(tracer, origins).find(([, doc]) => constrains(doc))?.[1] };
}

/** An enum or `boolean` is one origin, but a conditional type takes its members one by one. */
function split(origin: Origin): Origin[] {
  const splits = origin.type?.isUnion() && origin.leaves.length > 0;
  return splits && origin.type ? membersOf(origin.type).map((type) => ({ ...origin, type })) : [origin];
}

function branch(tracer: Tracer, node: ts.ConditionalTypeNode, scope: Scope, checked: Origin[]): Origin[] {
  const otherwise = () => tracer.trace(node.falseType, scope);
  const wanted = infersIn(node.extendsType);
  if (wanted.length === 0) {
    const verdict = isAssignable(tracer, checked, node.extendsType, scope);
    if (verdict !== undefined) return verdict ? tracer.trace(node.trueType, scope) : otherwise();
    return [...tracer.trace(node.trueType, scope), ...otherwise()].map((each) => ({
      ...each,
      guessed: true,
    }));
  }
  const inferred = infer(tracer, node.extendsType, checked);
  if (inferred === "unsupported") {
    return [lostIn(tracer, checked), ...otherwise().map((each) => ({ ...each, guessed: true }))];
  }
  if (inferred.length < wanted.length) return checked.some(isOpaque) ? OPAQUE : otherwise();
  const inner = inferred.reduce(
    (outer, [{ typeParameter }, origins]) =>
      bind(outer, tracer.checker.getSymbolAtLocation(typeParameter.name), origins),
    scope,
  );
  // `T extends (infer U)[] ? F<U>[] : ...` rebuilds an array, which is still the one that T's comments describe.
  const rebuilt = isArraySyntax(node.extendsType) && isArraySyntax(node.trueType);
  return withDocs(rebuilt ? lenient(checked[0]?.docs ?? []) : [], tracer.trace(node.trueType, inner));
}

function isOpaque({ leaves }: Origin): boolean {
  return leaves.length === 0;
}

function isArraySyntax(node: ts.TypeNode): boolean {
  if (ts.isTypeOperatorNode(node)) return isArraySyntax(node.type);
  return ts.isArrayTypeNode(node) || (ts.isTypeReferenceNode(node) && /Array$/.test(node.typeName.getText()));
}

function isAssignable(tracer: Tracer, checked: Origin[], target: ts.Node, scope: Scope): boolean | undefined {
  const closed = tracer.closedType(target);
  const targets = closed ? [closed] : tracer.trace(target, scope).map(({ type }) => type);
  const sources = checked.map(({ type }) => type);
  const known = (type: ts.Type | undefined) => type !== undefined;
  if (!sources.every(known) || !targets.every(known)) return undefined;
  return sources.every((source) => targets.some((each) => tracer.checker.isTypeAssignableTo(source, each)));
}

function infersIn(node: ts.Node): ts.InferTypeNode[] {
  const found = ts.isInferTypeNode(node) ? [node] : [];
  ts.forEachChild(node, (child) => void found.push(...infersIn(child)));
  return found;
}

/** Matches a pattern against origins. An `infer` that finds nothing is left out. */
function infer(tracer: Tracer, pattern: ts.Node, origins: Origin[] | undefined): Inferred | "unsupported" {
  if (!origins || infersIn(pattern).length === 0) return [];
  if (ts.isInferTypeNode(pattern)) return [[pattern, origins]];
  const pairs = holes(tracer, pattern, origins);
  const results = pairs?.map(([inner, held]) => (inner ? infer(tracer, inner, held) : []));
  return results?.every((result) => result !== "unsupported") ? results.flat() : "unsupported";
}

/** Each part of a pattern, with the origins that it stands opposite. */
function holes(tracer: Tracer, pattern: ts.Node, origins: Origin[]): Hole[] | undefined {
  const arrays = origins.filter(({ leaves }) =>
    leaves.some(({ node }) => !ts.isMappedTypeNode(node) && !ts.isFunctionLike(node)),
  );
  if (ts.isParenthesizedTypeNode(pattern) || ts.isTypeOperatorNode(pattern)) return [[pattern.type, origins]];
  if (ts.isArrayTypeNode(pattern)) return [[pattern.elementType, elementOrigins(tracer, arrays)]];
  if (ts.isIntersectionTypeNode(pattern)) return pattern.types.map((part) => [part, origins]);
  if (ts.isTupleTypeNode(pattern)) {
    const rest = pattern.elements.findIndex(ts.isRestTypeNode);
    if (rest >= 0 && pattern.elements.slice(rest).some((each) => infersIn(each).length > 0)) return undefined;
    return pattern.elements.map((element, index) => [element, elementOrigins(tracer, origins, index)]);
  }
  if (ts.isTypeLiteralNode(pattern)) {
    return pattern.members.map((member) => [
      ts.isPropertySignature(member) ? member.type : member,
      isBareSignature(member) ? origins : propertyOrigins(tracer, origins, member.name?.getText() ?? ""),
    ]);
  }
  if (ts.isFunctionLike(pattern)) return signatureHoles(tracer, pattern, origins);
  if (!ts.isTypeReferenceNode(pattern)) return undefined;
  const symbol = symbolAt(pattern.typeName, tracer.checker);
  if (!symbol || symbol.flags & ts.SymbolFlags.TypeAlias) return undefined;
  const family = (name: string) => name.replace(/^Readonly|Like$/g, "");
  return (pattern.typeArguments ?? []).map((argument, index) => [
    argument,
    family(symbol.name) === "Array"
      ? elementOrigins(tracer, arrays)
      : argumentOrigins(origins, (name) => family(name) === family(symbol.name), index),
  ]);
}

function signatureHoles(tracer: Tracer, pattern: ts.SignatureDeclaration, origins: Origin[]): Hole[] {
  const fromSignatures = (read: (signature: Signature) => Origin[]) => {
    const found = origins.flatMap((origin) => {
      const signature = signatureFor(tracer, pattern, origin);
      if (signature) return read(signature);
      return origin.lost ? [{ leaves: [], docs: [], lost: origin.lost }] : [];
    });
    return found.length > 0 ? found : undefined;
  };
  // A signature's leaf doubles as the tuple of its parameters.
  const listOf = ({ node, scope }: Signature): Origin[] => [{ leaves: [{ node, scope }], docs: [] }];
  const restOf = (signature: Signature, start: number): Origin[] => {
    const last = Math.max(signature.node.parameters.length - 1, start);
    const slots = Array.from({ length: last - start + 1 }, (_, offset) => start + offset);
    const held = slots.flatMap((index) => elementOrigins(tracer, listOf(signature), index) ?? []);
    return [lostIn(tracer, held)];
  };
  const instances = project(origins, ({ node, scope }) =>
    ts.isClassLike(node) ? [{ leaves: [{ node, scope }], docs: [] }] : undefined,
  );
  const parameters = pattern.parameters.filter(({ name }) => name.getText() !== "this");
  return [
    [pattern.type, instances ?? fromSignatures(({ node, scope }) => tracer.trace(node.type, scope))],
    ...parameters.map(({ type, dotDotDotToken }, index): Hole => {
      if (!dotDotDotToken) return [type, elementOrigins(tracer, fromSignatures(listOf) ?? [], index)];
      return [type, fromSignatures((each) => (index === 0 ? listOf(each) : restOf(each, index)))];
    }),
  ];
}
