import { ts } from "../compiler.js";
import type { Entry } from "../entry.js";
import { isLink } from "../link/generated-imports.js";
import type { Site } from "../link/link-site.js";
import { bare } from "../types/docs/literal-value.js";
import { baseExpression } from "./class-chain.js";
import { fail, type Context } from "./context.js";
import { holderName, readFunctionTool } from "./function-tool.js";
import { decoratorsOf, hasModifier, ownName, symbolOf } from "./own-use.js";
import { marksMethod, ownDecorators } from "./own-decorators.js";
import { propertyName } from "./tool-options.js";
import { checkToolPlace } from "./tool-place.js";
import { checkPlainClass, isToolbox, readToolbox } from "./toolbox-class.js";

const LINKED = new Set(["toolbox", "functionTool", "schemaOf"]);

/** Finds and reads every toolbox, `functionTool` and `schemaOf` of a file, and reports their misuse. */
export function findSites(context: Context, source: ts.SourceFile): Site[] {
  const sites: Site[] = [];
  const visit = (node: ts.Node): void => {
    const site = ts.isDecorator(node)
      ? readDecorator(context, node)
      : ts.isCallExpression(node) && readCall(context, node);
    if (site) sites.push(site);
    if (ts.isClassLike(node) && mayHaveTools(node) && !isToolbox(context, node))
      checkPlainClass(context, node);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return sites;
}

/** Reports an import of toolcrib that does not resolve, since no toolbox in the file could then be found. */
export function toolcribResolves(context: Context, source: ts.SourceFile): boolean {
  for (const statement of source.statements) {
    const isImport = ts.isImportDeclaration(statement) || ts.isExportDeclaration(statement);
    const specifier = isImport ? statement.moduleSpecifier : undefined;
    if (!specifier || !ts.isStringLiteral(specifier) || specifier.text !== "toolcrib") continue;
    if (!context.checker.getSymbolAtLocation(specifier)) {
      const remedy = "Install it in this project: npm install toolcrib";
      return fail(context, specifier, 'cannot find the module "toolcrib".', remedy) ?? false;
    }
  }
  return true;
}

function mayHaveTools(declaration: ts.ClassLikeDeclaration): boolean {
  if (hasModifier(declaration, ts.ModifierFlags.Ambient)) return false;
  return (
    baseExpression(declaration) !== undefined ||
    declaration.members.some((each) => decoratorsOf(each).length > 0)
  );
}

function readDecorator(context: Context, decorator: ts.Decorator): Site | undefined {
  const node = bare(decorator.expression);
  const uses = ownDecorators(node, context.checker);
  const mark = uses.find(marksMethod);
  if (mark?.isConditional) {
    const remedy = "Apply it always, and hide the tool at run time with filtered().";
    return fail(
      context,
      decorator,
      `this decorator may or may not apply @${mark.name}, so its ${mark.name}s are not known at build time.`,
      remedy,
    );
  }
  if (mark) return checkToolPlace(context, decorator, mark.name);
  const own = uses.find(({ name }) => name === "toolbox");
  if (!own) return ts.isCallExpression(node) ? undefined : checkResolves(context, node);
  const target = decorator.parent;
  if (!ts.isClassLike(target)) {
    return fail(
      context,
      decorator,
      "@toolbox is on something that is not a class.",
      "Use @tool on a method.",
    );
  }
  if (own.call ? own.call !== node : ownName(node, context.checker) === undefined) {
    const remedy = "Write @toolbox on the class itself, so that it can be linked to its own schemas.";
    return fail(context, decorator, "this decorator calls `toolbox` somewhere else.", remedy);
  }
  const [first, second] = own.call?.arguments ?? [];
  const isOptions = first && !second && isToolboxOptions(context, first);
  const entry = readToolbox(context, target, isOptions ? first : second);
  return withLink(context, entry, node, isOptions ? undefined : first);
}

function isToolboxOptions({ checker }: Context, argument: ts.Expression): boolean {
  // Asking for the type would resolve the decorator's overloads, which is slow.
  if (ts.isObjectLiteralExpression(argument) && !argument.properties.some(ts.isSpreadAssignment)) {
    const keys = argument.properties.map(({ name }) => name && propertyName(name, checker));
    return keys.length === 0 || keys.includes("prefix");
  }
  return checker.getTypeAtLocation(argument).getProperty("prefix") !== undefined;
}

function readCall(context: Context, call: ts.CallExpression): Site | undefined {
  const callee = bare(call.expression);
  const written = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (context.mayRename === false && !(ts.isIdentifier(written) && LINKED.has(written.text)))
    return undefined;
  const name = ownName(call.expression, context.checker);
  const [first, second, third] = call.arguments;
  if (name === "functionTool") {
    const isFunction = (node: ts.Expression): boolean =>
      context.checker.getTypeAtLocation(node).getCallSignatures().length > 0;
    const isLinked = first && second && (third || isFunction(second) || isLink(first, context.checker));
    const entry = readFunctionTool(context, call, call.arguments.slice(isLinked ? 1 : 0));
    return entry && withLink(context, entry, call, isLinked ? first : undefined);
  }
  if (name !== "schemaOf") return name ? undefined : checkResolves(context, call.expression, first);
  const type = call.typeArguments?.[0];
  if (!type)
    return fail(context, call, "schemaOf has no type argument.", "Name the type, as in schemaOf<Order>().");
  const { diagnostics, ...schema } = context.describer.describeType(type);
  context.diagnostics.push(...diagnostics);
  const reference = ts.isTypeReferenceNode(type) ? type.typeName : undefined;
  const typeName = reference && (ts.isIdentifier(reference) ? reference : reference.right).text;
  const schemas = [schema];
  return withLink(
    context,
    { kind: "type", name: typeName ?? holderName(call) ?? "Input", schemas, tools: [] },
    call,
    first,
  );
}

function withLink(
  context: Context,
  entry: Entry,
  node: ts.Expression,
  link: ts.Expression | undefined,
): Site | undefined {
  if (!link || isLink(link, context.checker)) return { entry, node, link };
  const options = entry.kind === "toolbox" ? " The only option of @toolbox is `prefix`." : "";
  const remedy = `Remove the argument: \`toolcrib generate\` puts the right one there.${options}`;
  return fail(context, link, `this argument is not the generated schemas of \`${entry.name}\`.`, remedy);
}

// With a broken import a toolbox would not be found, and its generated file would be removed.
function checkResolves(context: Context, callee: ts.Expression, argument?: ts.Expression): undefined {
  const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
  if (!ts.isIdentifier(name)) return undefined;
  const symbol = symbolOf(callee, context.checker);
  const isBroken = symbol ? context.checker.isUnknownSymbol(symbol) : ts.isIdentifier(callee);
  if (!isBroken || !(LINKED.has(name.text) || (argument && isLink(argument, context.checker, true))))
    return undefined;
  const remedy = "Import it from toolcrib, or correct the import that it comes through.";
  return fail(context, callee, `\`${callee.getText()}\` does not resolve.`, remedy);
}
