import { ts } from "../../schema-gen/compiler.js";
import type { TextEdit } from "../../schema-gen/link/text-edit.js";

const PRIMITIVES = [
  [ts.TypeFlags.StringLike, "string"],
  [ts.TypeFlags.NumberLike, "number"],
  [ts.TypeFlags.BooleanLike, "boolean"],
  [ts.TypeFlags.BigIntLike, "bigint"],
] as const;

/**
 * A file that is compiled on its own cannot tell an imported class from an interface, an alias or an enum, so
 * `emitDecoratorMetadata` would record `Object`, and keep imports that do not exist at run time. These edits
 * replace each such name in a decorated signature with the built-in type that tsc records for it.
 */
export function metadataEdits(source: ts.SourceFile, checker: ts.TypeChecker): TextEdit[] {
  const edits: TextEdit[] = [];
  const rewrite = (node: ts.TypeNode | undefined): void => {
    if (!node) return;
    if (ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) return node.types.forEach(rewrite);
    if (ts.isParenthesizedTypeNode(node)) return rewrite(node.type);
    // The metadata of a rest parameter is that of its elements.
    if (ts.isArrayTypeNode(node)) return rewrite(node.elementType);
    const text = ts.isTypeReferenceNode(node) && builtInType(node, checker);
    if (text) edits.push({ start: node.getStart(source), end: node.end, text });
  };
  const visit = (node: ts.Node): void => {
    if (ts.isClassLike(node)) node.members.flatMap((member) => recordedTypes(member, node)).forEach(rewrite);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return edits;
}

function isDecorated(node: ts.Node): boolean {
  return ts.canHaveDecorators(node) && Boolean(ts.getDecorators(node)?.length);
}

function recordedTypes(member: ts.ClassElement, owner: ts.Node): (ts.TypeNode | undefined)[] {
  if (ts.isPropertyDeclaration(member)) return isDecorated(member) ? [member.type] : [];
  if (!ts.isFunctionLike(member)) return [];
  const holders = [ts.isConstructorDeclaration(member) ? owner : member, ...member.parameters];
  return holders.some(isDecorated) ? [...member.parameters.map(({ type }) => type), member.type] : [];
}

/** `undefined` if the name is a class, or does not resolve. */
function builtInType(node: ts.TypeReferenceNode, checker: ts.TypeChecker): string | undefined {
  const named = checker.getSymbolAtLocation(node.typeName);
  const symbol = named && named.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(named) : named;
  if (!symbol || checker.isUnknownSymbol(symbol)) return undefined;
  const isValue = symbol.flags & ts.SymbolFlags.Value;
  if (isValue && checker.getTypeOfSymbol(symbol).getConstructSignatures().length > 0) return undefined;

  // As tsc does, this reads `Alias<T>` without its type arguments.
  const type = checker.getDeclaredTypeOfSymbol(symbol);
  const primitive = PRIMITIVES.find(([flags]) => hasFlags(type, flags));
  if (primitive) return primitive[1];
  if (checker.isArrayType(type) || checker.isTupleType(type)) return "unknown[]";
  return type.getCallSignatures().length > 0 ? "(() => void)" : "object";
}

function hasFlags(type: ts.Type, flags: ts.TypeFlags): boolean {
  if (type.isUnion()) return type.types.every((member) => hasFlags(member, flags));
  if (type.isIntersection()) return type.types.some((member) => hasFlags(member, flags));
  return (type.flags & flags) !== 0;
}
