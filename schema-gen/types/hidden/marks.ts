// The modifiers, doc tags and decorators that hide a member.
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { docsOf } from "../docs/doc.js";
import { bare, literalValue } from "../docs/literal-value.js";
import { symbolAt } from "../type-facts.js";

const HIDING_TAGS = new Set(["internal", "hidden", "ignore"]);

/** Whether a member is `private`, `protected` or `#private`. */
export function isNonPublic({ name, declarations = [] }: ts.Symbol): boolean {
  const isRestricted = (node: ts.Declaration) =>
    (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier) !== 0;
  // A public getter may have a private setter.
  const readable = declarations.filter((node) => !ts.isSetAccessor(node));
  return readable.some(isRestricted) || (name.startsWith("#") && readable.some(hasPrivateName));
}

/** Whether a member is tagged `@internal`, `@hidden` or `@ignore`. */
export function hasHidingTag(symbol: ts.Symbol): boolean {
  return hasTag(symbol, (name) => HIDING_TAGS.has(name));
}

function hasTag({ declarations = [] }: ts.Symbol, test: (name: string) => boolean): boolean {
  return declarations.flatMap(docsOf).some(({ tags }) => tags.some(({ name }) => test(name)));
}

/** The calls of class-transformer's `@Exclude`, `@Expose` or `@Transform` on a member or class that apply to results. */
export function transformerCalls(
  checker: ts.TypeChecker,
  symbol: ts.Symbol | undefined,
  name: "Exclude" | "Expose" | "Transform",
): ts.CallExpression[] {
  return decoratorCalls(checker, symbol)
    .filter((call) => transformerExport(checker, call.expression) === name)
    .filter((call) => !optionOf(checker, call, "toClassOnly") || optionOf(checker, call, "toPlainOnly"));
}

/** Whether its ORM or its API leaves a member out unless it is asked for. */
export function isUnselected(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  const options = Object.entries({ select: false, hidden: true, writeOnly: true });
  return (
    hasTag(symbol, (name) => name === "writeOnly") ||
    decoratorCalls(checker, symbol).some((call) =>
      options.some(([name, value]) => optionOf(checker, call, name) === value),
    )
  );
}

/** Whether a member has `@Expose({ groups })`. class-transformer leaves it out unless one of the groups is selected. */
export function isForGroupsOnly(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  return transformerCalls(checker, symbol, "Expose").some(
    ({ arguments: [options] }) => options && checker.getTypeAtLocation(options).getProperty("groups"),
  );
}

const callsByDecorator = new WeakMap<ts.TypeChecker, WeakMap<ts.Node, ts.CallExpression[]>>();

/** The calls in the decorators on all declarations of a member or class. */
export function decoratorCalls(checker: ts.TypeChecker, symbol: ts.Symbol | undefined): ts.CallExpression[] {
  const known = cached(callsByDecorator, checker, () => new WeakMap());
  return (symbol?.declarations ?? [])
    .flatMap((node) => (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [])
    .flatMap(({ expression }) =>
      cached(known, expression, () => callsWithin(checker, expression, new Set())),
    );
}

/** The literal value of an option in a call such as `Column({ nullable: true })`. */
export function optionOf(checker: ts.TypeChecker, call: ts.CallExpression, name: string): unknown {
  const option = call.arguments
    .flatMap((argument) => assignmentsIn(checker, argument))
    .findLast((property) => "text" in property.name && property.name.text === name);
  return option && literalValue(option.initializer, checker);
}

/** The properties of an object literal, also of one that a constant holds or that is spread into it. */
function assignmentsIn(checker: ts.TypeChecker, expression: ts.Expression): ts.PropertyAssignment[] {
  const node = bare(expression);
  if (ts.isObjectLiteralExpression(node)) {
    return node.properties.flatMap((each) =>
      ts.isSpreadAssignment(each)
        ? assignmentsIn(checker, each.expression)
        : ts.isPropertyAssignment(each)
          ? each
          : [],
    );
  }
  const constant = ts.isIdentifier(node) ? symbolAt(node, checker)?.valueDeclaration : undefined;
  const value = constant && ts.isVariableDeclaration(constant) ? constant.initializer : undefined;
  return value && !ts.findAncestor(node, (each) => each === value) ? assignmentsIn(checker, value) : [];
}

/** Also looks into the user's own decorators, such as `const Secret = () => applyDecorators(Exclude(), Column())`. */
function callsWithin(checker: ts.TypeChecker, node: ts.Node, seen: Set<ts.Node>): ts.CallExpression[] {
  // A callback, such as that of `@Transform`, applies no decorator.
  if (ts.isFunctionLike(node) && ts.isCallExpression(node.parent)) return [];
  const found = ts.isCallExpression(node) ? [node] : [];
  const isUsed = ts.isDecorator(node.parent) || ts.isCallExpression(node.parent);
  const isName = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
  const source = isUsed && isName ? symbolAt(node, checker)?.valueDeclaration : undefined;
  const isDefinition = source && (ts.isFunctionDeclaration(source) || ts.isVariableDeclaration(source));
  if (isDefinition && !source.getSourceFile().isDeclarationFile && !seen.has(source)) {
    found.push(...callsWithin(checker, source, seen.add(source)));
  }
  ts.forEachChild(node, (child) => void found.push(...callsWithin(checker, child, seen)));
  return found;
}

/** The name that class-transformer exports `callee` under. The import says so even if the package is not installed. */
export function transformerExport(checker: ts.TypeChecker, callee: ts.Expression): string | undefined {
  const symbol = symbolAt(callee, checker);
  const file = symbol?.declarations?.[0]?.getSourceFile().fileName;
  if (file !== undefined) return file.includes("/class-transformer/") ? symbol?.name : undefined;
  const specifier = checker.getSymbolAtLocation(callee)?.declarations?.find(ts.isImportSpecifier);
  const from = specifier?.parent.parent.parent.moduleSpecifier.getText();
  return specifier && from?.includes("class-transformer")
    ? (specifier.propertyName ?? specifier.name).text
    : undefined;
}

function hasPrivateName(node: ts.Declaration): boolean {
  return ts.getNameOfDeclaration(node)?.kind === ts.SyntaxKind.PrivateIdentifier;
}
