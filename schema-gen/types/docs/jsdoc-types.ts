// In a JavaScript file, types are written in JSDoc tags.
import { ts } from "../../compiler.js";

/** The type annotation of a declaration: its own, or in JavaScript that of its `@param`, `@type` or `@property` tag. */
export function writtenType(declaration: ts.Node): ts.TypeNode | undefined {
  const { type, typeExpression } = declaration as { type?: ts.TypeNode; typeExpression?: ts.TypeNode };
  const isJavaScript = (declaration.flags & ts.NodeFlags.JavaScriptFile) !== 0;
  const written = type ?? typeExpression ?? (isJavaScript ? ts.getJSDocType(declaration) : undefined);
  return written && ts.isJSDocTypeExpression(written) ? written.type : written;
}
