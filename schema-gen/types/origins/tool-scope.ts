// The checker fills in the `T` of a generic tool, but loses the tags on the type argument. This finds its syntax.
import { ts } from "../../compiler.js";
import { bare } from "../docs/literal-value.js";
import { symbolAt } from "../type-facts.js";
import { basesOf, bind, NO_SCOPE, type Leaf, type Scope } from "./origin.js";
import { inherited } from "./projections.js";
import type { TraceContext } from "./trace-context.js";

// In source that does not compile, a class may be the argument of its own mixin.
const MAX_DEPTH = 32;

/** The type arguments for the generics that enclose a method, as the toolbox class `owner` supplies them. */
export function methodScope(tracer: TraceContext, method: ts.Node, owner: ts.ClassLikeDeclaration): Scope {
  const holder = ts.findAncestor(method, ts.isClassLike);
  let leaves: Leaf[] = [{ node: owner, scope: NO_SCOPE }];
  for (let depth = 0; leaves.length > 0 && depth < MAX_DEPTH; depth++) {
    const found = leaves.find(({ node }) => node === holder) ?? leaves.find((leaf) => makes(leaf, method));
    if (found) return found.scope;
    leaves = leaves.flatMap((leaf) => [
      ...inherited(tracer, leaf).flatMap((origin) => origin.leaves),
      ...basesOf(leaf.node).flatMap(({ expression }) => madeBy(tracer, expression, leaf.scope)),
    ]);
  }
  return NO_SCOPE;
}

/** The type arguments for a function tool, from `make<Int>()`, `pick<Int>` or `const f: Handler<Int>`. */
export function functionScope(tracer: TraceContext, declaration: ts.Node, value: ts.Expression): Scope {
  const made = madeBy(tracer, value, NO_SCOPE).find((leaf) => makes(leaf, declaration));
  if (made) return made.scope;
  const holder = ts.findAncestor(value, (node) => !ts.isExpression(node) || ts.isSatisfiesExpression(node));
  const [origin] = tracer.trace((holder as Partial<ts.HasType> | undefined)?.type, NO_SCOPE);
  return origin?.leaves[0]?.scope ?? NO_SCOPE;
}

function makes({ node }: Leaf, declaration: ts.Node): boolean {
  return ts.isFunctionLike(node) && ts.findAncestor(declaration, (each) => each === node) !== undefined;
}

/** The generic functions and classes that an expression is built from, each with its written type arguments. */
function madeBy(tracer: TraceContext, expression: ts.Expression, outer: Scope, depth = 0): Leaf[] {
  const { checker } = tracer;
  const node = bare(expression);
  if (depth > MAX_DEPTH) return [];
  if (!ts.isCallExpression(node) && !ts.isExpressionWithTypeArguments(node)) {
    const source = symbolAt(node, checker)?.valueDeclaration;
    const value = source && ts.isVariableDeclaration(source) ? source.initializer : undefined;
    if (value) return madeBy(tracer, value, outer, depth + 1);
    return depth > 0 && source && ts.isClassLike(source) ? [{ node: source, scope: NO_SCOPE }] : [];
  }
  const generic = checker.getTypeAtLocation(node.expression).getSymbol()?.valueDeclaration;
  const given = ts.isCallExpression(node) ? node.arguments : [];
  const inner = [...given].flatMap((each) => madeBy(tracer, each, outer, depth + 1));
  if (!generic || !(ts.isFunctionLike(generic) || ts.isClassLike(generic))) return inner;
  const scope = [...(node.typeArguments ?? [])].reduce<Scope>((known, argument, index) => {
    const name = generic.typeParameters?.[index]?.name;
    return bind(known, name && checker.getSymbolAtLocation(name), tracer.trace(argument, outer));
  }, NO_SCOPE);
  return [{ node: generic, scope }, ...inner];
}
