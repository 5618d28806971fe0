// Decides which parameters the caller supplies. The model sends the others.
import type { Binding } from "../../../src/arguments/generated-format.js";
import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { isOptionalParameter, type DeclaredParameter } from "../declared-parameters.js";
import { resolvedDecorators } from "../decorators.js";
import { hasTag, type Doc } from "../docs/doc.js";
import type { ParameterDocs } from "../docs/method-comment.js";
import { HIDING_TAGS } from "../docs/tag-names.js";
import { refusalAt } from "../read/refusals.js";
import type { TypeReader } from "../read/type-reader.js";
import { addedMembers, isContext, isSignal } from "./context.js";
import { membersBinding } from "./members.js";
import { hasClientDecorator } from "./parameter-decorators.js";
import { unmarkedCaller } from "./unmarked.js";

/** Nobody needs to be told that a model cannot send one of these. */
const TRANSACTION = /transaction|trx|\btx\b|EntityManager|QueryRunner|ClientSession/i;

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
  // A parameter without a key in `data` is read as the model's, which reports the error.
  if (parameter.isInjected) return key === undefined ? undefined : injected;
  if (isSignal(checker, type)) return { from: "signal", ...named };
  if (isContext(checker, type)) {
    return { from: "context", ...named, ...membersBinding(checker, addedMembers(checker, type)) };
  }
  if (key !== undefined && hasTag(comments.docs, ...HIDING_TAGS)) return injected;
  // A name for the model to use says as much.
  const isFromModel = isDeclaredFromModel(checker, node, comments.docs) || hasTag(comments.docs, "rename");
  if (key !== undefined && parameter.readsRequest && !isFromModel) return injected;

  const subject = `parameter \`${key ?? node.name.getText()}\` of tool \`${context.tool}\``;
  const place = { subject, root: node, path: "" };
  const unmarked = isFromModel ? undefined : unmarkedCaller({ name: name ?? "", type, node }, true);
  const unsendable =
    optional && key !== undefined && context.probe.whyUnsendable(type, parameter.origins, place);
  if (unsendable && !unmarked && !TRANSACTION.test(node.getText())) {
    const remedy = "To silence this, write its type as `Injected<…>`.";
    const warning = refusalAt(unsendable.place, [`${unsendable.reason}, so \`${key}\` is left out`, remedy]);
    context.diagnostics.push({ ...warning, severity: "warning" });
  }
  if (unmarked && !unsendable) context.diagnostics.push(refusalAt(place, unmarked));
  return unsendable || unmarked ? injected : undefined;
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
