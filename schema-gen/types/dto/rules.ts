import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { resolvedDecorators, resolveDecorator, type Decorator } from "../decorators.js";
import { isLibrary, librariesBehind, type Library } from "./packages.js";

/** One use of a library's decorator, directly or inside a decorator of the user's. */
export interface Expanded extends Decorator {
  /** The decorator on the declaration, which may be the user's own wrapper around this one. */
  readonly written: Decorator;
  /** False if the wrapper applies it conditionally, or if the wrapper's code cannot be read. */
  readonly isCertain: boolean;
}

/** One use of a decorator of class-validator or class-transformer. */
export interface Rule extends Expanded {
  readonly library: Library;
}

const SWAGGER = "@nestjs/swagger";
const cache = new WeakMap<ts.TypeChecker, WeakMap<ts.Node, Expanded[]>>();

/** The rules on a property or a class, also those inside the user's own decorators. */
export function rulesOf(declaration: ts.Node, checker: ts.TypeChecker): Rule[] {
  return expandAll(declaration, checker).filter((each): each is Rule => isLibrary(each.library));
}

/** The decorators of @nestjs/swagger on a property, also those inside the user's own decorators. */
export function swaggerDecoratorsOf(declaration: ts.Node, checker: ts.TypeChecker): Expanded[] {
  return expandAll(declaration, checker).filter(({ library }) => library === SWAGGER);
}

function expandAll(declaration: ts.Node, checker: ts.TypeChecker): Expanded[] {
  const known = cached(cache, checker, () => new WeakMap<ts.Node, Expanded[]>());
  return cached(known, declaration, () =>
    resolvedDecorators(declaration, checker).flatMap((written) => expand(written, checker)),
  );
}

/** The calls in a piece of code, at any depth. */
export function callsIn(node: ts.Node): ts.CallExpression[] {
  const calls = ts.isCallExpression(node) ? [node] : [];
  ts.forEachChild(node, (child) => void calls.push(...callsIn(child)));
  return calls;
}

function expand(written: Decorator, checker: ts.TypeChecker): Expanded[] {
  const seen = new Set<ts.Node>();
  function visit(decorator: Decorator, isCertain: boolean): Expanded[] {
    const { name, args, declaration, library } = decorator;
    if (isLibrary(library) || library === SWAGGER) return [{ ...decorator, written, isCertain }];
    if (name === "applyDecorators") {
      // An argument such as `...(optional ? [IsOptional()] : [])` may or may not apply.
      const isDirect = (each: ts.Expression) => ts.isCallExpression(each) || ts.isIdentifier(each);
      return args.flatMap((each) =>
        isDirect(each) ? visit(resolveDecorator(each, checker), isCertain) : possibleRules(each),
      );
    }
    if (!declaration || seen.has(declaration)) return [];
    seen.add(declaration);
    if (declaration.getSourceFile().isDeclarationFile) {
      // A compiled decorator cannot be read. Treating it as `@ValidateIf` or `@Transform` turns keywords off.
      return librariesBehind(declaration).map((used) => {
        const standIn = used === "class-validator" ? "ValidateIf" : "Transform";
        return { ...decorator, name: standIn, args: [], library: used, written, isCertain: false };
      });
    }
    const result = soleResult(declaration);
    const certain = result ? visit(resolveDecorator(result, checker), isCertain) : [];
    if (certain.length > 0) return certain;
    return possibleRules(declaration);
  }
  function possibleRules(code: ts.Node): Expanded[] {
    return callsIn(code).flatMap((call) => visit(resolveDecorator(call, checker), false));
  }
  return visit(written, true);
}

/** The call that a constant holds, or that a function of one statement returns. */
function soleResult(node: ts.Node | undefined): ts.Expression | undefined {
  if (!node || ts.isCallExpression(node)) return node;
  if (ts.isVariableDeclaration(node)) return soleResult(node.initializer);
  if (ts.isReturnStatement(node)) return soleResult(node.expression);
  if (ts.isBlock(node)) return node.statements.length === 1 ? soleResult(node.statements[0]) : undefined;
  return ts.isFunctionLike(node) ? soleResult((node as ts.FunctionLikeDeclaration).body) : undefined;
}
