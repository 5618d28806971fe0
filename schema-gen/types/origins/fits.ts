// The checker does not say which branch a conditional type took inside a generic, so it is worked out from origins.
import { ts } from "../../compiler.js";
import { membersOf } from "../type-facts.js";
import { memberName } from "./infer.js";
import { isRest, type TypeSyntax } from "./origin.js";
import { elementOrigins, propertyOrigins } from "./projections.js";
import type { TraceContext } from "./trace-context.js";

/** `undefined` means that the syntax is not enough to decide. */
type Verdict = boolean | undefined;

/** Whether the type of `sources` extends that of `targets`. */
export function fits(tracer: TraceContext, sources: TypeSyntax[], targets: TypeSyntax[], depth = 3): Verdict {
  const verdicts = sources.flatMap(split).map((source) => {
    const each = targets.map((target) => fitsOne(tracer, source, target, depth));
    return each.includes(true) || (each.includes(undefined) ? undefined : false);
  });
  // Guessed origins are alternatives of which only one is real, so they must all agree.
  if (verdicts.includes(undefined)) return undefined;
  const isDisputed = sources.some(({ guessed }) => guessed) && new Set(verdicts).size > 1;
  return isDisputed ? undefined : all(verdicts);
}

/** Splits the origin of an enum or `boolean` into one for each member, as a conditional type distributes over them. */
export function split(origin: TypeSyntax): TypeSyntax[] {
  const splits = origin.type?.isUnion() && origin.leaves.length > 0;
  return splits && origin.type ? membersOf(origin.type).map((type) => ({ ...origin, type })) : [origin];
}

function all(verdicts: Verdict[]): Verdict {
  return !verdicts.includes(false) && (verdicts.includes(undefined) ? undefined : true);
}

/** `fits` for one pair. A generic target such as `{ kind: K }` has no resolved type, so its properties are compared. */
function fitsOne(tracer: TraceContext, source: TypeSyntax, target: TypeSyntax, depth: number): Verdict {
  if (source.type && target.type) return tracer.checker.isTypeAssignableTo(source.type, target.type);
  const [leaf, ...others] = target.leaves;
  if (!leaf || others.length > 0 || depth === 0) return undefined;
  const compare = (held: TypeSyntax[] | undefined, wanted: TypeSyntax[] | undefined) =>
    held?.length && wanted && ![...held, ...wanted].some(({ guessed }) => guessed)
      ? fits(tracer, held, wanted, depth - 1)
      : undefined;
  const { node } = leaf;
  if (ts.isTupleTypeNode(node)) {
    // Only a tuple's first element is compared, as a discriminant. That can prove a mismatch, but not a match.
    const first = (origin: TypeSyntax) => elementOrigins(tracer, [origin], 0);
    const isTagged = node.elements[0] !== undefined && isRequired(node.elements[0]);
    return isTagged && compare(first(source), first(target)) === false ? false : undefined;
  }
  if (!ts.isTypeLiteralNode(node) && !ts.isInterfaceDeclaration(node)) return undefined;
  const verdicts = node.members.map((member) => {
    if (!ts.isPropertySignature(member) || member.questionToken) return undefined;
    const name = memberName(member);
    const verdict = compare(propertyOrigins(tracer, [source], name), propertyOrigins(tracer, [target], name));
    const property = source.type?.getProperty(name);
    return verdict && (property && !(property.flags & ts.SymbolFlags.Optional) ? true : undefined);
  });
  // An interface may have more members, inherited or from another declaration, so a match is never certain.
  return all(ts.isTypeLiteralNode(node) && verdicts.length > 0 ? verdicts : [...verdicts, undefined]);
}

function isRequired(element: ts.TypeNode): boolean {
  const isOptional = ts.isNamedTupleMember(element) ? element.questionToken : ts.isOptionalTypeNode(element);
  return !isOptional && !isRest(element);
}
