import { ts } from "../compiler.js";
import { diagnosticAt, type Diagnostic } from "../diagnostic.js";
import type { Entry } from "../entry.js";
import { hasModifier } from "../find/own-use.js";
import { readOption } from "../find/tool-options.js";
import type { NamedSite } from "../link/link-site.js";

/** A toolbox or a `functionTool`, with what is needed to declare the types of its tools. */
export interface TypedSource {
  /** A name that is unique in its file. */
  readonly name: string;
  readonly entry: Entry;
  /** How to augment a class. A class that its module does not export cannot be augmented. */
  readonly target?: { readonly exportName: string; readonly typeParameters: readonly string[] } | undefined;
  /** Why its tools stay untyped, if they do. */
  readonly warning?: Diagnostic | undefined;
}

/** The toolboxes and functions among the sites of one file. */
export function typedSources(sites: readonly NamedSite[], checker: ts.TypeChecker): TypedSource[] {
  // Equal functions share a name.
  return [...new Map(sites.map((site) => [site.name, site])).values()].flatMap((site) => {
    const { name, entry } = site;
    if (entry.kind === "toolbox") return typedClass(site, checker);
    return entry.kind === "function" ? { name, entry } : [];
  });
}

function typedClass({ name, entry, node, link }: NamedSite, checker: ts.TypeChecker): TypedSource {
  const owner = ts.findAncestor(node, ts.isClassLike);
  const exportName = owner && exportNameOf(owner);
  const untyped = (cause: string, remedy: string): Diagnostic =>
    diagnosticAt(node, "warning", `the tools of \`${entry.name}\` get no types, because ${cause}.`, remedy);
  if (!owner || exportName === undefined) {
    const remedy = "Declare the class at the top level of its module, and export it.";
    return { name, entry, warning: untyped("it is not exported", remedy) };
  }
  const target = { exportName, typeParameters: owner.typeParameters?.map((each) => each.name.text) ?? [] };
  const options = ts.isCallExpression(node) ? node.arguments.find((each) => each !== link) : undefined;
  if (entry.prefix !== undefined || !readOption(options, "prefix", checker)) return { name, entry, target };
  const warning = untyped("its prefix is computed at run time", "Use a literal or a `const`.");
  return { name, entry, target, warning };
}

function exportNameOf(owner: ts.ClassLikeDeclaration): string | undefined {
  if (!ts.isSourceFile(owner.parent)) return undefined;
  if (hasModifier(owner, ts.ModifierFlags.Default)) return "default";
  const own = owner.name?.text;
  if (hasModifier(owner, ts.ModifierFlags.Export)) return own;
  const isOwn = (node: ts.Node): boolean => ts.isIdentifier(node) && node.text === own;
  for (const statement of owner.parent.statements) {
    if (ts.isExportAssignment(statement) && !statement.isExportEquals && isOwn(statement.expression))
      return "default";
    const clause = ts.isExportDeclaration(statement) && !statement.moduleSpecifier && statement.exportClause;
    if (!clause || !ts.isNamedExports(clause)) continue;
    const exported = clause.elements.find((each) => isOwn(each.propertyName ?? each.name))?.name;
    if (exported && ts.isIdentifier(exported)) return exported.text;
  }
  return undefined;
}
