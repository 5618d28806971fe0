import { posix } from "node:path";
import { ts } from "../compiler.js";
import { formatOf } from "../emit/header.js";
import { isJavaScriptPath } from "../project/paths.js";
import { bare } from "../types/docs/literal-value.js";

/** An import of a generated file, which may have been moved or never written. */
export interface GeneratedImport {
  readonly statement: ts.Statement;
  readonly specifier: ts.StringLiteralLike;
  /** The file that it names. */
  readonly target: string;
  /** The variables that it declares. `exported` is absent for the whole module. */
  readonly names: readonly { readonly local: ts.Identifier; readonly exported?: string }[];
}

/** The names that the generator gives its import. */
export const ALIAS = /^(?:schemas|toolSchemas\d*)$/;

const SPECIFIER = /\.tools(?:\.([cm]?)[jt]s)?$/;

/** The imports of generated files in `source`. A hand-written `x.tools.ts` does not count. */
export function generatedImports(source: ts.SourceFile, checker: ts.TypeChecker): GeneratedImport[] {
  return source.statements.flatMap((statement) => {
    const specifier = specifierOf(statement);
    if (!specifier || !SPECIFIER.test(specifier.text)) return [];
    const resolved = checker.getSymbolAtLocation(specifier)?.valueDeclaration?.getSourceFile();
    if (resolved && formatOf(resolved.fileName, resolved.text) === undefined) return [];
    const named = specifier.text.replace(
      SPECIFIER,
      `.tools.$1${isJavaScriptPath(source.fileName) ? "js" : "ts"}`,
    );
    const target =
      resolved?.fileName ?? (named.startsWith(".") ? posix.join(source.fileName, "..", named) : named);
    return [{ statement, specifier, target, names: namesOf(statement) }];
  });
}

/** The module that a statement imports. In JavaScript, `const x = require("…")` counts. */
export function specifierOf(statement: ts.Statement): ts.StringLiteralLike | undefined {
  let specifier: ts.Expression | undefined;
  if (ts.isImportDeclaration(statement)) specifier = statement.moduleSpecifier;
  else if (
    ts.isImportEqualsDeclaration(statement) &&
    ts.isExternalModuleReference(statement.moduleReference)
  ) {
    specifier = statement.moduleReference.expression;
  } else if (ts.isVariableStatement(statement) && isJavaScriptPath(statement.getSourceFile().fileName)) {
    const [first, second] = statement.declarationList.declarations;
    const call = second ? undefined : first?.initializer;
    if (call && ts.isCallExpression(call) && call.expression.getText() === "require")
      specifier = call.arguments[0];
  }
  return specifier && ts.isStringLiteralLike(specifier) ? specifier : undefined;
}

/** The part of a link that names the export: `schemas.Notes` in `schemas.Notes(() => ({ Note }))`. */
export function linkedExport(link: ts.Expression): ts.Expression {
  const node = bare(link);
  const [argument] = ts.isCallExpression(node) ? node.arguments : [];
  return ts.isCallExpression(node) && argument && ts.isArrowFunction(argument) ? bare(node.expression) : node;
}

/** The classes that a link hands to its export: `Note` in `schemas.Notes(() => ({ Note }))`. */
export function linkedClasses(link: ts.Expression): string[] {
  const node = bare(link);
  const [argument] = ts.isCallExpression(node) ? node.arguments : [];
  const body = argument && ts.isArrowFunction(argument) && !ts.isBlock(argument.body) && bare(argument.body);
  return body && ts.isObjectLiteralExpression(body) ? body.properties.map((each) => each.getText()) : [];
}

/** The variable that a link goes through: `schemas` in `schemas.Weather`. */
export function linkRoot(link: ts.Expression): ts.Identifier | undefined {
  const node = linkedExport(link);
  const root = ts.isPropertyAccessExpression(node) ? node.expression : node;
  return ts.isIdentifier(root) ? root : undefined;
}

/**
 * Whether `argument` is a link, which the generator may replace. Unless `strictly`, one whose import is
 * missing or hidden counts too, as after a class was moved to another file.
 */
export function isLink(argument: ts.Expression, checker: ts.TypeChecker, strictly = false): boolean {
  const root = linkRoot(argument);
  if (!root) return false;
  const imports = generatedImports(argument.getSourceFile(), checker);
  if (imports.some(({ names }) => names.some(({ local }) => local.text === root.text))) return true;
  if (strictly || root === linkedExport(argument)) return false;
  const isMissing = !checker.resolveName(root.text, root, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, false);
  // The file that it was moved to may use the name for something else, which has no such member.
  return isMissing || (ALIAS.test(root.text) && !checker.getSymbolAtLocation(linkedExport(argument)));
}

function namesOf(statement: ts.Statement): GeneratedImport["names"] {
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.flatMap(({ name }) => {
      if (ts.isIdentifier(name)) return [{ local: name }];
      return (ts.isObjectBindingPattern(name) ? name.elements : []).flatMap(
        ({ name: local, propertyName }) =>
          ts.isIdentifier(local) ? [{ local, exported: (propertyName ?? local).getText() }] : [],
      );
    });
  }
  if (ts.isImportEqualsDeclaration(statement)) return [{ local: statement.name }];
  const bindings = ts.isImportDeclaration(statement) && statement.importClause?.namedBindings;
  if (!bindings) return [];
  if (ts.isNamespaceImport(bindings)) return [{ local: bindings.name }];
  return bindings.elements.map(({ name, propertyName = name }) => ({
    local: name,
    exported: propertyName.text,
  }));
}
