import { ts } from "../compiler.js";
import type { Context } from "./context.js";
import { libraryScripts } from "./library-scripts.js";
import { METHOD_DECORATORS } from "./own-decorators.js";
import type { Mark } from "./tool-options.js";

/**
 * The marked methods of a class in a declaration file. Such a file shows no decorators, so they are read from
 * the library's JavaScript, in the forms that tsc, esbuild and swc leave unless they minify.
 */
export function libraryMarks(context: Context, declaration: ts.ClassLikeDeclaration): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  const name = declaration.name?.text;
  if (!name) return marks;
  const source = declaration.getSourceFile();
  for (const key of generatedMethods(context, source, name))
    marks.set(key, { kind: "tool", hasDescription: false });

  for (const script of libraryScripts(context, source).filter(({ text }) => text.includes(name))) {
    const aliases = new Map(
      [...script.text.matchAll(/\b(tool|resource|prompt) as ([\w$]+)/g)].map((match) => [match[2], match[1]]),
    );
    const visit = (node: ts.Node): void => {
      const found = decoratedMethod(node, name);
      for (const kind of METHOD_DECORATORS.toReversed()) {
        for (const decorator of found?.decorators ?? []) {
          const call = ts.isCallExpression(decorator) ? decorator : undefined;
          const written = lastName(call?.expression ?? decorator);
          if (!found || (aliases.get(written) ?? written) !== kind) continue;
          const mark = kind === "tool" ? markFrom(call?.arguments[0], declaration) : { hasDescription: true };
          marks.set(found.key, { ...mark, kind });
        }
      }
      ts.forEachChild(node, visit);
    };
    visit(script);
  }
  return marks;
}

/** The methods that the declarations of a library's own generated file list for a toolbox. They survive minifying. */
function generatedMethods(context: Context, source: ts.SourceFile, className: string): string[] {
  const text = context.readFile(source.fileName.replace(/(\.d\.[cm]?ts)$/, ".tools$1")) ?? "";
  const { statements } = ts.createSourceFile("tools.d.ts", text, ts.ScriptTarget.Latest);
  const declared = statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) => declarationList.declarations)
    .find(({ name }) => ts.isIdentifier(name) && name.text === className)?.type;
  const type = declared && ts.isFunctionTypeNode(declared) ? declared.type : declared;
  const methods = type && ts.isTypeReferenceNode(type) ? type.typeArguments?.[0] : undefined;
  if (!methods || !ts.isTypeLiteralNode(methods)) return [];
  return methods.members.flatMap(({ name }) => (name && "text" in name ? [name.text] : []));
}

function decoratedMethod(
  node: ts.Node,
  className: string,
): { key: string; decorators: readonly ts.Expression[] } | undefined {
  // @tool forecast() {}
  if (ts.isMethodDeclaration(node) && "text" in node.name && ts.isClassLike(node.parent)) {
    if (node.parent.name?.text !== className) return undefined;
    return {
      key: node.name.text,
      decorators: ts.getDecorators(node)?.map(({ expression }) => expression) ?? [],
    };
  }
  // __decorate([tool], Weather.prototype, "forecast", null)
  if (ts.isCallExpression(node)) {
    const [list, target, key] = node.arguments;
    if (!list || !ts.isArrayLiteralExpression(list) || !key || !ts.isStringLiteral(key)) return undefined;
    const isOurs = target?.getText().replace(/^_/, "") === `${className.replace(/^_/, "")}.prototype`;
    return isOurs ? { key: key.text, decorators: list.elements } : undefined;
  }
  // _forecast_decorators = [tool]
  if (ts.isBinaryExpression(node) && ts.isIdentifier(node.left) && ts.isArrayLiteralExpression(node.right)) {
    const key = /^_(.+)_dec(?:orators)?\d*$/.exec(node.left.text)?.[1];
    const isOurs = key !== undefined && declaredNames(node).includes(className);
    return isOurs ? { key, decorators: node.right.elements } : undefined;
  }
  return undefined;
}

/** The names of the variables and classes that `node` is inside of, or that its statement sets up. */
function declaredNames(node: ts.Node): string[] {
  const names: string[] = [];
  for (let inner = node; inner.parent; inner = inner.parent) {
    // esbuild lists the decorators in a statement just before the class.
    const statements =
      ts.isSourceFile(inner.parent) && names.length === 0 ? inner.parent.statements : undefined;
    const next = statements?.[statements.indexOf(inner as ts.Statement) + 1];
    const holder =
      next && ts.isVariableStatement(next) ? next.declarationList.declarations[0] : (next ?? inner);
    if (holder && (ts.isVariableDeclaration(holder) || ts.isClassLike(holder)))
      names.push(holder.name?.getText() ?? "");
  }
  return names;
}

/** The `tool` of `tool`, `toolcrib_1.tool` and `(0, toolcrib_1.tool)`. */
function lastName(callee: ts.Expression): string | undefined {
  return /([\w$]+)\)?$/.exec(callee.getText())?.[1];
}

function markFrom(options: ts.Expression | undefined, node: ts.Node): Omit<Mark, "kind"> {
  if (!options) return { hasDescription: false };
  if (!ts.isObjectLiteralExpression(options) || options.properties.some(ts.isSpreadAssignment)) {
    return { name: { node }, hasDescription: true };
  }
  const find = (key: string): ts.ObjectLiteralElementLike | undefined =>
    options.properties.find(({ name }) => name && "text" in name && name.text === key);
  const name = find("name");
  const value = name && ts.isPropertyAssignment(name) ? name.initializer : undefined;
  return {
    name: name && { node, value: value && ts.isStringLiteralLike(value) ? value.text : undefined },
    hasDescription: find("description") !== undefined,
  };
}
