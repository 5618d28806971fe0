// The checker sees `Injected<T>` as `T`. Its doc comment has an `@injected` tag, which the tracer carries through
// aliases and generics like any other tag.
import { ts } from "../../compiler.js";
import type { Doc } from "../docs/doc.js";
import { basesOf, referenceName, type TypeSyntax } from "../origins/origin.js";
import { ownExportName } from "../own-export.js";
import { isDependency, membersOf, symbolAt } from "../type-facts.js";

const NULLISH = ts.TypeFlags.Null | ts.TypeFlags.Undefined | ts.TypeFlags.Void;

/** The error for an `Injected` that is neither a whole parameter nor a direct property of one. */
export const MISPLACED_INJECTED = [
  "uses `Injected` where the caller cannot supply it",
  "Make it a named parameter, as in `(user: Injected<User>, query: Query)`, or a direct property of one.",
] as const;

/** Whether a doc is the one on `Injected`. */
export function isInjectedDoc({ node, tags }: Doc): boolean {
  const isAlias = ts.isTypeAliasDeclaration(node) && node.name.text === "Injected";
  return isAlias && tags.some(({ name }) => name === "injected");
}

/** Whether a type was written as `Injected<T>`, alone or in a union with `null` or `undefined`. */
export function isInjected(origins: readonly TypeSyntax[]): boolean {
  const isMarked = ({ docs }: TypeSyntax) => docs.some(isInjectedDoc);
  const isNullish = ({ type }: TypeSyntax) => type && membersOf(type).every(({ flags }) => flags & NULLISH);
  return origins.some(isMarked) && origins.every((origin) => isMarked(origin) || isNullish(origin));
}

/**
 * Whether a type is computed from `Injected`, as `Injected<User>["id"]` is, where the tracer drops the tag.
 * Members are not searched: each is checked when it is read, so that `Omit` can leave one out.
 */
export function derivesFromInjected(
  node: ts.Node | undefined,
  checker: ts.TypeChecker,
  seen = new Set<ts.Symbol>(),
): boolean {
  if (!node || ts.isTypeLiteralNode(node) || ts.isTupleTypeNode(node) || ts.isFunctionLike(node))
    return false;
  const search = (child: ts.Node) => derivesFromInjected(child, checker, seen);
  const name = referenceName(node);
  const symbol = name && symbolAt(name, checker);
  if (symbol && !seen.has(symbol)) {
    seen.add(symbol);
    if (symbol.name === "Injected" && ownExportName(symbol, checker)) return true;
    const sources = (symbol.declarations ?? [])
      .filter((declaration) => !isDependency(declaration.getSourceFile()))
      .flatMap<ts.Node>((each) => (ts.isTypeAliasDeclaration(each) ? each.type : basesOf(each)));
    if (sources.some(search)) return true;
  }
  const { typeArguments } = node as ts.NodeWithTypeArguments;
  if (symbol && typeArguments)
    return typeArguments.some((each, index) => !isOnlyProperty(symbol, index) && search(each));
  return ts.forEachChild(node, search) ?? false;
}

/** Whether a generic object type uses a type parameter only as the type of properties, as `{ user: T }` does. */
function isOnlyProperty({ declarations = [] }: ts.Symbol, index: number): boolean {
  return declarations.every((declaration) => {
    if (!ts.isInterfaceDeclaration(declaration) && !ts.isTypeAliasDeclaration(declaration)) return false;
    const name = declaration.typeParameters?.[index]?.name.text;
    const isOtherUse = (node: ts.Node): boolean =>
      ts.isTypeReferenceNode(node) && node.typeName.getText() === name
        ? !ts.isPropertySignature(node.parent)
        : (ts.forEachChild(node, isOtherUse) ?? false);
    return !isOtherUse(declaration);
  });
}
