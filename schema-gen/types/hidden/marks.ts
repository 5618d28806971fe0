// The modifiers, doc tags and decorators that hide a member.
import { ts } from "../../compiler.js";
import { docsOf } from "../docs/doc.js";
import { literalValue } from "../docs/literal-value.js";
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
export function hasHidingTag({ declarations = [] }: ts.Symbol): boolean {
  return declarations.flatMap(docsOf).some(({ tags }) => tags.some(({ name }) => HIDING_TAGS.has(name)));
}

/** The calls of class-transformer's `@Exclude`, `@Expose` or `@Transform` on a member or class that apply to results. */
export function transformerCalls(
  checker: ts.TypeChecker,
  symbol: ts.Symbol | undefined,
  name: "Exclude" | "Expose" | "Transform",
): ts.CallExpression[] {
  return decoratorsOf(symbol)
    .flatMap(({ expression }) => callsWithin(checker, expression, name, new Set()))
    .filter((call) => !optionOf(checker, call, "toClassOnly") || optionOf(checker, call, "toPlainOnly"));
}

/** Whether a member has `@Expose({ groups })`. class-transformer leaves it out unless one of the groups is selected. */
export function isForGroupsOnly(checker: ts.TypeChecker, symbol: ts.Symbol): boolean {
  return transformerCalls(checker, symbol, "Expose").some(
    ({ arguments: [options] }) => options && checker.getTypeAtLocation(options).getProperty("groups"),
  );
}

/** The decorators on all declarations of a member or class. */
export function decoratorsOf(symbol: ts.Symbol | undefined): ts.Decorator[] {
  return (symbol?.declarations ?? []).flatMap(
    (node) => (ts.canHaveDecorators(node) && ts.getDecorators(node)) || [],
  );
}

/** The literal value of an option in a call such as `Column({ nullable: true })`. */
export function optionOf(checker: ts.TypeChecker, call: ts.CallExpression, name: string): unknown {
  const option = call.arguments
    .filter(ts.isObjectLiteralExpression)
    .flatMap(({ properties }) => properties.filter(ts.isPropertyAssignment))
    .find((property) => "text" in property.name && property.name.text === name);
  return option && literalValue(option.initializer, checker);
}

/** Also looks into the user's own decorators, such as `const Secret = () => applyDecorators(Exclude(), Column())`. */
function callsWithin(
  checker: ts.TypeChecker,
  node: ts.Node,
  name: string,
  seen: Set<ts.Node>,
): ts.CallExpression[] {
  if (ts.isCallExpression(node) && transformerExport(checker, node.expression) === name) return [node];
  const found: ts.CallExpression[] = [];
  const isUsed = ts.isDecorator(node.parent) || ts.isCallExpression(node.parent);
  const isName = ts.isIdentifier(node) || ts.isPropertyAccessExpression(node);
  const source = isUsed && isName ? symbolAt(node, checker)?.valueDeclaration : undefined;
  const isDefinition = source && (ts.isFunctionDeclaration(source) || ts.isVariableDeclaration(source));
  if (isDefinition && !source.getSourceFile().isDeclarationFile && !seen.has(source)) {
    found.push(...callsWithin(checker, source, name, seen.add(source)));
  }
  ts.forEachChild(node, (child) => void found.push(...callsWithin(checker, child, name, seen)));
  return found;
}

/** The name that class-transformer exports `callee` under. The import says so even if the package is not installed. */
function transformerExport(checker: ts.TypeChecker, callee: ts.Expression): string | undefined {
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
