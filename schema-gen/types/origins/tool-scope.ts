// The checker fills in a generic tool's `T`, but not the tags that `T` was given with.
import { ts } from "../../compiler.js";
import { bare } from "../docs/literal-value.js";
import { symbolAt } from "../type-facts.js";
import { basesOf, bind, NO_SCOPE, type Leaf, type Scope } from "./origin.js";
import { inherited } from "./projections.js";
import type { TraceContext } from "./trace-context.js";

// Source that does not compile may hand a class to its own mixin.
const MAX_DEPTH = 32;

/** What the type parameters round a method stand for, seen from the toolbox `owner`. */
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

/** The same for a function, whose `value` is `make<Int>()`, `pick<Int>` or that of a `const f: Handler<Int>`. */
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

/** The generic functions and classes that go into a value, each with the type arguments written for it. */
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
