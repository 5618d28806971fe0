// The properties that a model may not set, because they are declared read-only or the database fills them in.
import { ts } from "../../compiler.js";
import { hasFromModelTag } from "../caller/unmarked.js";
import { resolvedDecorators, withWrapped, type Decorator } from "../decorators.js";
import { mappedNode, omittedKeys } from "../derived-types.js";
import { docsOf } from "../docs/doc.js";
import { overridden } from "../docs/inherited.js";
import { optionsOf, valueOf } from "../dto/decorator-arguments.js";
import { swaggerDecoratorsOf } from "../dto/rules.js";
import { partsOf } from "../type-facts.js";

const ORM = /^(?:typeorm|sequelize-typescript|@sequelize\/core|@mikro-orm\/.*)$/;
const GENERATED_KEY = /^(?:PrimaryGeneratedColumn|ObjectIdColumn|Generated|AutoIncrement)$/;
const MAINTAINED =
  /^(?:(?:Create|Update|Delete)DateColumn|VersionColumn|VirtualColumn|RelationId|(?:Created|Updated|Deleted)At|Version|Formula)$/;
/** The options of a column that say that the ORM or the database sets it, unless they are `false`. */
const MAINTAINING_OPTIONS = ["generatedType", "onCreate", "onUpdate", "version", "formula"];

/** Whether a property of `owner` is not the model's to set. */
export function isReadOnly(
  checker: ts.TypeChecker,
  owner: ts.Type,
  property: ts.Symbol,
  isRequired: boolean,
): boolean {
  const { declarations = [] } = property;
  if (declarations.length === 0 || hasFromModelTag(property)) return false;
  const withBases = declarations.flatMap((node) => [node, ...overridden(node, checker)]);
  if (withBases.some((node) => isDeclaredReadOnly(node, checker))) return true;
  // `Partial<User> & { id: number }` asks for the key by name, and so does `Pick<User, "id">`.
  const columns = declarations.map((node) =>
    resolvedDecorators(node, checker)
      .flatMap((each) => withWrapped(each, checker))
      .filter(({ library }) => ORM.test(library ?? "")),
  );
  const isPicked = () =>
    partsOf(owner).some((part) => isPick(checker, part) && part.getProperty(property.name));
  const owns = (decorator: Decorator) => {
    const has = (name: string) => ![undefined, false].includes(optionOf(decorator, name, checker) as false);
    if (
      GENERATED_KEY.test(decorator.name) ||
      has("generated") ||
      has("autoIncrement") ||
      has("autoincrement")
    )
      return !isPicked();
    if (MAINTAINED.test(decorator.name) || MAINTAINING_OPTIONS.some(has)) return true;
    const isOff = (name: string) => optionOf(decorator, name, checker) === false;
    if (isOff("persist") || (isOff("insert") && isOff("update"))) return true;
    // A secret column, such as a password hash, is offered only where the method cannot do without it.
    return !isRequired && (isOff("select") || has("hidden")) && !isPicked();
  };
  return columns.every((decorators) => decorators.some(owns));
}

/** Where the body of the tool reads `name` of its parameter `root`, if it does. */
export function readerOf(root: ts.Node, name: string, checker: ts.TypeChecker): ts.Node | undefined {
  if (!ts.isParameter(root)) return undefined;
  const takes = (pattern: ts.BindingName) =>
    ts.isObjectBindingPattern(pattern) &&
    pattern.elements.some(
      (each) => !each.dotDotDotToken && (each.propertyName ?? each.name).getText() === name,
    );
  if (takes(root.name)) return root;
  const isRoot = (node: ts.Node | undefined) =>
    node !== undefined &&
    ts.isIdentifier(node) &&
    checker.getSymbolAtLocation(node)?.valueDeclaration === root;
  const search = (node: ts.Node): ts.Node | undefined => {
    if (ts.isVariableDeclaration(node) && takes(node.name) && isRoot(node.initializer)) return node;
    if (!ts.isPropertyAccessExpression(node) || node.name.text !== name) return ts.forEachChild(node, search);
    const { parent } = node;
    const isAssigned =
      ts.isBinaryExpression(parent) &&
      parent.left === node &&
      parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    return !isAssigned && isRoot(node.expression) ? node : undefined;
  };
  return search(root.parent);
}

function isDeclaredReadOnly(node: ts.Node, checker: ts.TypeChecker): boolean {
  // In JavaScript, `@readonly` is TypeScript's modifier, which only forbids assignment.
  const tag = node.flags & ts.NodeFlags.JavaScriptFile ? /^readOnly$/ : /^readOnly$/i;
  return (
    docsOf(node).some(({ tags }) => tags.some(({ name, text }) => tag.test(name) && text !== "false")) ||
    swaggerDecoratorsOf(node, checker).some(
      (each) => each.name === "ApiResponseProperty" || optionOf(each, "readOnly", checker) === true,
    )
  );
}

/** The value of a decorator's option, or `true` if it is not a constant. */
function optionOf({ args }: Decorator, name: string, checker: ts.TypeChecker): unknown {
  const option = args.map((argument) => optionsOf(argument, checker)?.get(name)).find(Boolean);
  return option && (valueOf(option, checker) ?? true);
}

function isPick(checker: ts.TypeChecker, type: ts.Type): boolean {
  const alias = mappedNode(type)?.parent;
  return (
    !!alias && ts.isTypeAliasDeclaration(alias) && alias.name.text === "Pick" && !omittedKeys(checker, type)
  );
}
