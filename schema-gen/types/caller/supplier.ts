// Decides which parameters the caller supplies. The model sends the others.
import type { Binding } from "../../../src/arguments/generated-format.js";
import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { isOptionalParameter, type DeclaredParameter } from "../declared-parameters.js";
import { resolvedDecorators } from "../decorators.js";
import { hasTag, type Doc } from "../docs/doc.js";
import type { ParameterDocs } from "../docs/method-comment.js";
import { HIDING_TAGS } from "../docs/tag-names.js";
import { refusalAt, type Unsendable } from "../read/refusals.js";
import type { TypeReader } from "../read/type-reader.js";
import { isAnyOrUnknown } from "../type-facts.js";
import { addedMembers, isContext, isSignal } from "./context.js";
import { MISPLACED_INJECTED } from "./injected.js";
import { membersBinding } from "./members.js";
import { hasClientDecorator } from "./parameter-decorators.js";
import { unmarkedCaller } from "./unmarked.js";

/** Nobody needs to be told that a model cannot send one of these. */
const TRANSACTION = /transaction|trx|\btx\b|EntityManager|QueryRunner|ClientSession/i;

/** An optional parameter with such a name and no type to speak of is one too. */
const UNTYPED_TRANSACTION = /^(?:tr?x|txn|transaction)$/;

/** What deciding about the parameters of one tool needs. */
export interface BindContext {
  readonly tool: string;
  /** A reader whose results are thrown away. */
  readonly probe: TypeReader;
  readonly diagnostics: Diagnostic[];
}

/** Whether the author has said that the model sends a parameter and all that is in it. */
export function isDeclaredFromModel(checker: ts.TypeChecker, node: ts.Node, docs: readonly Doc[]): boolean {
  return hasTag(docs, "fromModel") || hasClientDecorator(node, checker);
}

/** How the caller supplies a parameter, if it is not the model's to send. */
export function callerBinding(
  context: BindContext,
  parameter: DeclaredParameter,
  comments: ParameterDocs,
): Binding | undefined {
  const { checker } = context.probe;
  const { node, type } = parameter;
  const name = ts.isIdentifier(node.name) ? node.name.text : undefined;
  const named = name === undefined ? {} : { name };
  const key = node.dotDotDotToken ? undefined : dataKey(checker, parameter, comments);
  const optional = isOptionalParameter(parameter);
  const injected: Binding = {
    from: "injected",
    ...named,
    ...(key !== name && key !== undefined && { key }),
    ...(optional && { optional }),
  };
  const subject = `parameter \`${key ?? node.name.getText()}\` of tool \`${context.tool}\``;
  const place = { subject, root: node, path: "" };
  if (!parameter.isInjected && isSignal(checker, type)) return { from: "signal", ...named };
  if (!parameter.isInjected && isContext(checker, type)) {
    return { from: "context", ...named, ...membersBinding(checker, addedMembers(checker, type)) };
  }
  // A name for the model to use says as much.
  const isFromModel = isDeclaredFromModel(checker, node, comments.docs) || hasTag(comments.docs, "rename");
  if (
    parameter.isInjected ||
    hasTag(comments.docs, ...HIDING_TAGS) ||
    (parameter.readsRequest && !isFromModel)
  ) {
    if (key === undefined) context.diagnostics.push(refusalAt(place, MISPLACED_INJECTED));
    return injected;
  }

  const unmarked = isFromModel ? undefined : unmarkedCaller({ name: name ?? "", type, node }, true);
  if (optional && key !== undefined) {
    const isTransaction = TRANSACTION.test(`${key} ${parameter.written?.getText()}`);
    if (!isFromModel && isAnyOrUnknown(type) && UNTYPED_TRANSACTION.test(key)) return injected;
    const unsendable = context.probe.whyUnsendable(type, parameter.origins, place);
    if (unsendable && !unmarked && !isTransaction) context.diagnostics.push(leftOutWarning(key, unsendable));
    if (unsendable) return injected;
  }
  if (unmarked) context.diagnostics.push(refusalAt(place, unmarked));
  return unmarked && injected;
}

function leftOutWarning(key: string, { place, reason }: Unsendable): Diagnostic {
  const remedy = "To silence this, write its type as `Injected<…>`.";
  return { ...refusalAt(place, [`${reason}, so \`${key}\` is left out`, remedy]), severity: "warning" };
}

/** A parameter's key in `data`. A destructured one is named by its `@param`, or else after its decorator. */
function dataKey(
  checker: ts.TypeChecker,
  { node, dataKey: given }: DeclaredParameter,
  comments: ParameterDocs,
): string | undefined {
  if (ts.isIdentifier(node.name)) return given ?? node.name.text;
  const decorator = resolvedDecorators(node, checker)[0]?.name;
  return given ?? comments.name ?? decorator?.replace(/^./, (first) => first.toLowerCase());
}
