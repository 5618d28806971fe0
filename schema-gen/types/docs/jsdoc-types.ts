// In a JavaScript file, types are written in JSDoc tags.
import { ts } from "../../compiler.js";

/** The type annotation of a declaration: its own, or in JavaScript that of its `@param`, `@type` or `@property` tag. */
export function writtenType(declaration: ts.Node): ts.TypeNode | undefined {
  const { type, typeExpression } = declaration as { type?: ts.TypeNode; typeExpression?: ts.TypeNode };
  const isJavaScript = (declaration.flags & ts.NodeFlags.JavaScriptFile) !== 0;
  const written = type ?? typeExpression ?? (isJavaScript ? ts.getJSDocType(declaration) : undefined);
  return written && ts.isJSDocTypeExpression(written) ? written.type : written;
}

/** Whether a node is JSDoc's `T=`, `?T` or `!T`, which have the tags of `T`. */
export function isJSDocWrapper(
  node: ts.Node,
): node is ts.JSDocOptionalType | ts.JSDocNullableType | ts.JSDocNonNullableType {
  return ts.isJSDocOptionalType(node) || ts.isJSDocNullableType(node) || ts.isJSDocNonNullableType(node);
}

/**
 * The first `@property` or `@param a.b` that the compiler has not added to a JSDoc object type. It stops
 * collecting them at a tag that it does not know, such as `@minimum`.
 */
export function detachedProperty(type: ts.Type): ts.JSDocTag | undefined {
  const literal = type.getSymbol()?.declarations?.find(ts.isJSDocTypeLiteral);
  const owner = literal && ts.findAncestor(literal, (node) => node.parent && ts.isJSDoc(node.parent));
  if (!owner) return undefined;
  const later = (owner.parent as ts.JSDoc).tags?.filter(({ pos }) => pos >= owner.end) ?? [];
  const next = later.find(({ tagName }) =>
    /^(?:prop|property|param|arg|argument|typedef|callback)$/.test(tagName.text),
  );
  if (!next) return undefined;
  const isMember = ts.isJSDocParameterTag(next)
    ? ts.isQualifiedName(next.name)
    : next.tagName.text.startsWith("prop");
  return isMember ? next : undefined;
}
