// What a type was derived from. The checker works this out, but only keeps it in fields that it does not publish.
import { ts } from "../compiler.js";
import {
  definedMembers,
  hasObjectFlag,
  isAnyOrUnknown,
  literalOf,
  membersOf,
  symbolAt,
} from "./type-facts.js";

interface MappedInternals {
  modifiersType?: ts.Type;
  templateType?: ts.Type;
  typeParameter?: ts.Type;
}

/** The `T` of `Partial<T>`, `Pick<T, K>`, `Omit<T, K>` or any other mapped type that takes its properties from `T`. */
export function mappedSource(type: ts.Type): ts.Type | undefined {
  if (!hasObjectFlag(type, ts.ObjectFlags.Mapped)) return undefined;
  // Resolving the members fills in the fields.
  type.getProperties();
  const { modifiersType } = type as MappedInternals;
  // In `{ [K in Exclude<keyof T, "a">]: T[K] }` only the value names `T`.
  return modifiersType && !isAnyOrUnknown(modifiersType) ? modifiersType : lookedUpType(type);
}

/** Whether a mapped type leaves the names and types of properties as they are, as `Partial` and `Readonly` do. */
export function keepsValues(type: ts.Type): boolean {
  const { nameType, type: value } = mappedNode(type) ?? {};
  return !nameType && value !== undefined && ts.isIndexedAccessTypeNode(value);
}

/** The `T` of a mapped type whose values are `T[K]`. */
function lookedUpType(type: ts.Type): ts.Type | undefined {
  const { templateType, typeParameter } = type as MappedInternals;
  const [value] = templateType ? definedMembers(templateType) : [];
  if (!value || !(value.flags & ts.TypeFlags.IndexedAccess)) return undefined;
  const { objectType, indexType } = value as ts.IndexedAccessType;
  return indexType.symbol === typeParameter?.symbol ? objectType : undefined;
}

/** The syntax of a mapped type. */
export function mappedNode(type: ts.Type): ts.MappedTypeNode | undefined {
  return type.getSymbol()?.declarations?.find(ts.isMappedTypeNode);
}

/** The base types of a class or interface. Those of a generic type still hold its type parameters. */
export function baseTypes(type: ts.Type): ts.Type[] {
  const declared = hasObjectFlag(type, ts.ObjectFlags.Reference) ? (type as ts.TypeReference).target : type;
  return declared.getBaseTypes() ?? [];
}

/** The types in the `implements` clause of a class. */
export function implementedTypes(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  const clauses = type.getSymbol()?.declarations?.find(ts.isClassLike)?.heritageClauses;
  const clause = clauses?.find(({ token }) => token === ts.SyntaxKind.ImplementsKeyword);
  return clause?.types.map((node) => checker.getTypeAtLocation(node)) ?? [];
}

/** The types whose properties were copied into `type` by `{ ...a }` or `const { b, ...rest } = a`. */
export function spreadSources(checker: ts.TypeChecker, type: ts.Type): ts.Type[] {
  const [node] = type.getSymbol()?.declarations ?? [];
  if (node && ts.isBindingElement(node) && node.dotDotDotToken)
    return [checker.getTypeAtLocation(node.parent)];
  if (!node || !ts.isObjectLiteralExpression(node)) return [];
  return node.properties
    .filter(ts.isSpreadAssignment)
    .map(({ expression }) => checker.getTypeAtLocation(expression));
}

/** The keys that each type parameter stands for. They are `undefined` unless all are literals. */
type KeyScope = (parameter: ts.Symbol, side: "value" | "keyof") => string[] | undefined;

/** The `K` of a type that was written as `Omit<T, K>`, directly or through aliases, if its keys are literals. */
export function omittedKeys(checker: ts.TypeChecker, type: ts.Type): string[] | undefined {
  const alias = type.aliasSymbol?.declarations?.find(ts.isTypeAliasDeclaration);
  if (!alias || !hasObjectFlag(type, ts.ObjectFlags.Mapped)) return undefined;
  return keysOmittedBy(checker, alias.type, (parameter, side) => {
    const argument = type.aliasTypeArguments?.[positionOf(alias, parameter)];
    if (!argument) return undefined;
    return side === "keyof" ? argument.getProperties().map(({ name }) => name) : literalKeys(argument);
  });
}

/** Follows aliases down to `Pick<T, Exclude<keyof T, K>>`, which is how `Omit` is defined. */
function keysOmittedBy(checker: ts.TypeChecker, node: ts.TypeNode, scope: KeyScope): string[] | undefined {
  if (!ts.isTypeReferenceNode(node)) return undefined;
  const symbol = symbolAt(node.typeName, checker);
  const second = node.typeArguments?.[1];
  if (symbol?.name === "Pick") {
    if (!second || !ts.isTypeReferenceNode(second) || second.typeName.getText() !== "Exclude")
      return undefined;
    const [all, excluded] = second.typeArguments ?? [];
    return all && ts.isTypeOperatorNode(all) && excluded ? keysOf(checker, excluded, scope) : undefined;
  }
  const alias = symbol?.declarations?.find(ts.isTypeAliasDeclaration);
  if (!alias) return undefined;
  return keysOmittedBy(checker, alias.type, (parameter, side) => {
    const index = positionOf(alias, parameter);
    const argument = node.typeArguments?.[index] ?? alias.typeParameters?.[index]?.default;
    return argument && keysOf(checker, argument, scope, side);
  });
}

function keysOf(
  checker: ts.TypeChecker,
  node: ts.TypeNode,
  scope: KeyScope,
  side: "value" | "keyof" = "value",
): string[] | undefined {
  if (side === "value" && ts.isUnionTypeNode(node)) {
    const lists = node.types.map((member) => keysOf(checker, member, scope));
    return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  }
  if (ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.KeyOfKeyword) {
    return keysOf(checker, node.type, scope, "keyof");
  }
  const type = checker.getTypeFromTypeNode(node);
  if (type.flags & ts.TypeFlags.TypeParameter) return scope(type.symbol, side);
  return side === "keyof" ? type.getProperties().map(({ name }) => name) : literalKeys(type);
}

function literalKeys(type: ts.Type): string[] | undefined {
  const keys = membersOf(type).map(literalOf);
  return keys.includes(undefined) ? undefined : keys.map(String);
}

function positionOf(alias: ts.TypeAliasDeclaration, parameter: ts.Symbol): number {
  return alias.typeParameters?.findIndex(({ name }) => name.text === parameter.name) ?? -1;
}
