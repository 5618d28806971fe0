// When middleware edits one field of a result, that field becomes the outgoing value, and the others are made from it.
import { isObject, type Json } from "../json/json.js";
import { strictJson } from "../json/strict-json.js";
import { textOf, type Outgoing } from "../output/outgoing.js";
import { UNTYPED } from "../output/shape.js";
import { visibleCopy } from "../output/visible-copy.js";
import { markIncomplete } from "./cut-result.js";
import { failureFromError } from "./failures.js";
import { adoptResult, NOT_SHOWN, renderValue, type Rendering } from "./to-result.js";
import { asToolResult, isToolResult, outgoingOf, withChanges } from "./tool-result.js";
import type { ToolResult, ToolSuccess } from "./tool-result.js";

/** On what middleware is given. It is enumerable, so that `{ ...result }` says which result it edits. */
const LOAN = /* @__PURE__ */ Symbol.for("toolcrib.loan");

/** A result, and the value that middleware was shown of it. */
interface Loan {
  readonly original: ToolSuccess;
  /** Made when it is first read. */
  shown?: { readonly value: unknown };
}

/** Runs one middleware, given as a function of its `next`, and gives the result for what it returned. */
export async function resultOfMiddleware<Changed>(
  call: Rendering,
  middleware: (next: (changed?: Changed) => Promise<ToolResult>) => unknown,
  rest: (changed?: Changed) => Promise<ToolResult>,
): Promise<ToolResult> {
  let last: ToolResult | undefined;
  let lastLoan: Loan | undefined;
  const next = async (changed?: Changed): Promise<ToolResult> => {
    last = await rest(changed);
    lastLoan = last.ok ? { original: last } : undefined;
    return lastLoan ? lend(lastLoan) : last;
  };
  try {
    const returned = await middleware(next);
    const own = (returned as { [LOAN]?: Loan } | undefined)?.[LOAN];
    const result = asToolResult(returned, "Middleware");
    // Middleware that rewrites failures must not end a pause.
    if (!result.ok) return last?.ok === false && last.error.pending ? last : adoptResult(call, result);
    const loan = own ?? (isToolResult(returned) ? undefined : lastLoan);
    if (loan) return followEdit(call, result, loan);
    return isToolResult(returned) ? adoptResult(call, result) : fromStored(call, result);
  } catch (thrown) {
    const failure = failureFromError(call.name, thrown, call.options);
    const hidesWork = last?.ok && failure.error.kind === "execution";
    return hidesWork ? withChanges(failure, { text: `${failure.text}. ${NOT_SHOWN}` }) : failure;
  }
}

/** Middleware may put the value in another form, where the tool's type no longer says what may leave. So it gets a copy. */
function lend(loan: Loan): ToolSuccess {
  const { value, shape } = outgoingOf(loan.original);
  const given = Object.assign(withChanges(loan.original, {}), { [LOAN]: loan });
  return Object.defineProperty(given, "value", {
    get: () => (loan.shown ??= { value: visibleCopy(value, shape) }).value,
    set: (edited: unknown) => Object.defineProperty(given, "value", { value: edited, writable: true }),
  });
}

/** A plain object that did not come from `next`, as from a cache. Its JSON has been written already. */
function fromStored(call: Rendering, result: ToolSuccess): ToolSuccess {
  const { value, text, json, content, repairs } = result;
  if (value === undefined || json !== undefined) return result;
  const made = renderValue(call, { value, shape: call.tool.shape?.loose ?? UNTYPED }, repairs, text);
  return withChanges(made, { content: content ?? made.content, meta: result.meta });
}

function followEdit(call: Rendering, edited: ToolSuccess, { original, shown }: Loan): ToolSuccess {
  const outgoing = outgoingOf(original);
  // `value` is not read if it is still the getter, as that would make a copy that nobody wants.
  const { value: given, ...fields } = Object.getOwnPropertyDescriptors(edited);
  const isValueEdited =
    given?.writable === true &&
    !(shown && Object.is(given.value, shown.value)) &&
    !Object.is(given.value, original.value);
  const isTextEdited = edited.text !== original.text;
  Reflect.deleteProperty(fields, LOAN);
  const result = withChanges(
    Object.create(null, fields as PropertyDescriptorMap) as ToolSuccess,
    { value: isValueEdited ? given.value : original.value },
    outgoing,
  );
  const { text, json } = result;
  if (json !== original.json && json !== undefined) {
    const made = { ...fromJson(json), text: isTextEdited ? ("own" as const) : undefined };
    return withChanges(result, isTextEdited ? {} : { text: textOf(json) }, made);
  }
  if (isValueEdited) return followValue(call, result, outgoing, isTextEdited);
  if (!isTextEdited) return result;

  // Text that was only added to hides nothing.
  const at = text.indexOf(original.text);
  if (at < 0)
    return withChanges(result, { json: json === undefined ? undefined : text }, fromText(text, outgoing));
  if (typeof outgoing.text === "string") return result;
  const { before = "", after = "" } = outgoing.text ?? {};
  const around = { before: text.slice(0, at) + before, after: after + text.slice(at + original.text.length) };
  return withChanges(result, {}, { ...outgoing, text: around });
}

function followValue(
  call: Rendering,
  result: ToolSuccess,
  before: Outgoing,
  isTextEdited: boolean,
): ToolSuccess {
  const { value, text, repairs, meta } = result;
  if (before.text === "only" && !isTextEdited) return result;
  const keepsText = isTextEdited || (before.text === "own" && !call.tool.options.toText);
  const outgoing = { value, shape: before.shape.loose, isSerialized: before.isSerialized };
  const made = renderValue(call, outgoing, repairs, keepsText ? text : undefined);
  const otherMedia = (result.content ?? []).filter((item) => !before.media?.includes(item));
  const whole = withChanges(made, { content: [...new Set([...(made.content ?? []), ...otherMedia])], meta });
  if (before.cut?.isStream && !isTextEdited) return markIncomplete(whole, call.options);
  if (typeof before.text !== "object" || isTextEdited) return whole;
  const framed = before.text.before + whole.text + before.text.after;
  return withChanges(whole, { text: framed }, { ...outgoingOf(whole), text: before.text });
}

function fromJson(json: Json): Outgoing {
  return { value: json, shape: UNTYPED, isSerialized: true };
}

/** Later edits must start from the new text, or they would bring back what it leaves out. */
function fromText(text: string, before: Outgoing): Outgoing {
  const cut = before.cut && { isStream: before.cut.isStream };
  if (typeof before.value === "string") return { ...fromJson(text), cut };
  const json = strictJson(text);
  return isObject(json) || Array.isArray(json)
    ? { ...fromJson(json as Json), text: { before: "", after: "" } }
    : { ...before, text: "only", cut };
}
