import { ts } from "../compiler.js";
import { hasObjectFlag, partsOf } from "../types/type-facts.js";

/** Whether the user's compiler is sure to see an object type as the generator does. `options` are the project's own. */
export function isComparable(
  program: ts.Program,
  options: ts.CompilerOptions,
  type: ts.Type,
  properties: readonly ts.Symbol[],
): boolean {
  const isStandard = (node: ts.Node): boolean => program.isSourceFileDefaultLibrary(node.getSourceFile());
  const declarations = properties.flatMap((property) => property.declarations ?? []);
  const parts = partsOf(type);
  if (!parts.every(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.NonPrimitive))) return false;
  // The standard library differs from one version of the compiler to the next.
  if (declarations.some(isStandard)) return false;
  // No model sends a library's service object, and it may lead to thousands of types.
  if (
    declarations.some(
      (node) =>
        (ts.isMethodDeclaration(node) || ts.isMethodSignature(node)) &&
        node.getSourceFile().isDeclarationFile,
    )
  )
    return false;

  // The generator reads a referenced project's source, and the compiler its declarations, which `stripInternal` cuts.
  const isInternal = (node: ts.Node): boolean =>
    node.getFullText().slice(0, node.getLeadingTriviaWidth()).includes("@internal");
  if (program.getProjectReferences()?.length && declarations.some(isInternal)) return false;

  // The generator always has strictNullChecks. Without it, a mapped type such as `z.infer<>` can give another result.
  if (options.strictNullChecks ?? options.strict) return true;
  return parts.every(
    (part) => !hasObjectFlag(part, ts.ObjectFlags.Mapped) || part.symbol.declarations?.every(isStandard),
  );
}
