import { ts } from "../../compiler.js";
import { lenient } from "../docs/doc.js";
import { fits, split } from "./fits.js";
import { infer, infersIn } from "./infer.js";
import { lostIn } from "./lost.js";
import { bind, lostAmong, OPAQUE, withDocs, type TypeSyntax, type Scope } from "./origin.js";
import type { TraceContext } from "./trace-context.js";

/** The origins of `A extends B ? C : D`: those of the branch taken, or of both if the syntax does not tell. */
export function traceConditional(
  tracer: TraceContext,
  node: ts.ConditionalTypeNode,
  scope: Scope,
): TypeSyntax[] {
  const checked = tracer.trace(node.checkType, scope);
  const parameter = tracer.parameterOf(node.checkType);
  if (!parameter) return branch(tracer, node, scope, checked);
  return checked.flatMap(split).flatMap((member) => {
    return branch(tracer, node, bind(scope, parameter, [member]), [member]);
  });
}

/** The origins of `NoInfer<T>`, `Uppercase<T>` and the other types that the compiler works out itself. */
export function traceIntrinsic(tracer: TraceContext, node: ts.Node, scope: Scope): TypeSyntax[] {
  const given = [...scope.values()][0]?.() ?? OPAQUE;
  const keeps = ts.isTypeAliasDeclaration(node.parent) && node.parent.name.text === "NoInfer";
  return keeps ? given : [lostIn(tracer, given)];
}

function branch(
  tracer: TraceContext,
  node: ts.ConditionalTypeNode,
  scope: Scope,
  checked: TypeSyntax[],
): TypeSyntax[] {
  const otherwise = () => tracer.trace(node.falseType, scope);
  const wanted = infersIn(node.extendsType);
  const closed = tracer.closedType(node.extendsType);
  const targets = closed ? [{ leaves: [], docs: [], type: closed }] : tracer.trace(node.extendsType, scope);
  const verdict = fits(tracer, checked, targets);
  if (verdict === false) return otherwise();
  if (wanted.length === 0) {
    if (verdict) return tracer.trace(node.trueType, scope);
    return [...tracer.trace(node.trueType, scope), ...otherwise()].map((each) => ({
      ...each,
      guessed: true,
    }));
  }
  const inferred = infer(tracer, node.extendsType, checked);
  if (inferred === "unsupported") {
    return [lostIn(tracer, checked), ...otherwise().map((each) => ({ ...each, guessed: true }))];
  }
  if (inferred.length < wanted.length) {
    return checked.some(isOpaque) ? [{ leaves: [], docs: [], lost: lostAmong(checked) }] : otherwise();
  }
  const inner = inferred.reduce(
    (outer, [{ typeParameter }, origins]) =>
      bind(outer, tracer.checker.getSymbolAtLocation(typeParameter.name), origins),
    scope,
  );
  // `T extends (infer U)[] ? F<U>[] : ...` rebuilds the array `T`, so the comments on `T` still apply.
  const rebuilt = isArraySyntax(node.extendsType) && isArraySyntax(node.trueType);
  return withDocs(rebuilt ? lenient(checked[0]?.docs ?? []) : [], tracer.trace(node.trueType, inner));
}

function isOpaque({ leaves }: TypeSyntax): boolean {
  return leaves.length === 0;
}

function isArraySyntax(node: ts.TypeNode): boolean {
  if (ts.isTypeOperatorNode(node)) return isArraySyntax(node.type);
  return ts.isArrayTypeNode(node) || (ts.isTypeReferenceNode(node) && /Array$/.test(node.typeName.getText()));
}
