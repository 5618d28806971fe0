import { isFromModel, type Binding } from "../../src/arguments/generated-format.js";
import { ts } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import { isContext, isSignal } from "./caller/context.js";
import type { DeclaredParameter } from "./declared-parameters.js";
import { diagnosticAtTag, type Doc } from "./docs/doc.js";
import { defaultsOf } from "./docs/parameter-defaults.js";
import type { SignatureDocs } from "./docs/method-comment.js";
import { builtinName, unmapped } from "./read/builtin.js";
import { foldedProperties } from "./read/folded-properties.js";
import { listOf } from "./read/list.js";
import { isBraces } from "./read/object.js";
import { typiaDefault } from "./read/typia-tags.js";
import { sentTypeOf } from "./standard/schema-mark.js";
import {
  admitsUndefined,
  definedMembers,
  hasSymbolKey,
  isCallable,
  isPrimitive,
  partsOf,
} from "./type-facts.js";

/** One parameter of a tool, with the source of its value. */
export interface Parameter extends DeclaredParameter {
  readonly binding: Binding;
  /** The property name that the model uses. */
  readonly key: string;
  /** Whether `@rename` gave that name. */
  readonly isRenamed: boolean;
  readonly required: boolean;
  /** Strongest first. */
  readonly docs: Doc[];
}

/** Decides for each parameter where its value comes from, and under which name. */
export function bindParameters(
  checker: ts.TypeChecker,
  declared: readonly DeclaredParameter[],
  comments: SignatureDocs["parameters"],
  diagnostics: Diagnostic[],
): Parameter[] {
  const supplied = declared.map((parameter, index) =>
    callerBinding(checker, parameter, comments[index]?.docs),
  );
  const sentCount = supplied.filter((from) => from === undefined).length;
  const taken = new Set(declared.map(({ node }) => node.name.getText()));
  return declared.map((parameter, index) => {
    const { node, type } = parameter;
    const { docs = [], name: documented } = comments[index] ?? {};
    const name = ts.isIdentifier(node.name) ? node.name.text : undefined;
    const renamed = wireName(docs, diagnostics);
    const isRest = node.dotDotDotToken !== undefined;
    const isSole =
      sentCount === 1 &&
      renamed === undefined &&
      [type, sentTypeOf(checker, type, parameter.origins)].every((each) => isPlainObject(checker, each));
    const from = supplied[index] ?? (isRest ? "rest" : isSole ? "arguments" : "property");
    const key = renamed ?? parameter.wireName ?? name ?? documented ?? freeName(node, taken);
    const optional = isOptional(parameter);
    const binding: Binding = {
      from,
      ...(name !== undefined && { name }),
      ...(isFromModel({ from }) && from !== "arguments" && key !== name && { key }),
      ...(from === "injected" && optional && { optional }),
    };
    const required = isRest ? definedMembers(type).every((list) => needsElements(checker, list)) : !optional;
    const all = [
      ...defaultsOf(checker, node, from === "arguments"),
      ...joined(docs),
      ...typiaDefault(checker, type, node),
    ];
    return { ...parameter, binding, key, isRenamed: renamed !== undefined, required, docs: all };
  });
}

/** Whether a type is an object with named properties, or one that says it has none. */
export function isPlainObject(checker: ts.TypeChecker, type: ts.Type): boolean {
  const [only, ...others] = definedMembers(type);
  if (!only || others.length > 0 || isPrimitive(only) || isCallable(only)) return false;
  if (partsOf(only).some((part) => builtinName(checker, unmapped(checker, part)) ?? listOf(checker, part)))
    return false;
  if (!partsOf(only).some(({ flags }) => flags & ts.TypeFlags.Object)) return false;
  if (foldedProperties(checker, only).length > 0) return true;
  if (only.getProperties().some((property) => !hasSymbolKey(property))) return only.symbol?.name !== "Object";
  const isClosed = checker.getIndexInfosOfType(only).every((info) => definedMembers(info.type).length === 0);
  return isBraces(checker, only)
    ? !only.getSymbol()?.declarations?.some(ts.isObjectLiteralExpression)
    : isClosed;
}

/** How the caller supplies a parameter, if it is not the model's to send. */
function callerBinding(
  checker: ts.TypeChecker,
  parameter: DeclaredParameter,
  docs: readonly Doc[] = [],
): Binding["from"] | undefined {
  const { node, type, isInjected } = parameter;
  const isNamed = ts.isIdentifier(node.name) && !node.dotDotDotToken;
  // An unnamed parameter has no key in `data`. It is read as the model's, which reports the error.
  if (isInjected) return isNamed ? "injected" : undefined;
  if (isSignal(checker, type)) return "signal";
  if (isContext(checker, type)) return "context";
  const ownTags = docs.flatMap(({ tags, path }) => (path?.length ? [] : tags));
  // A required parameter is still offered, because the method could not run without it.
  return isNamed &&
    isOptional(parameter) &&
    ownTags.some(({ name }) => /^(?:internal|hidden|ignore)$/.test(name))
    ? "injected"
    : undefined;
}

function isOptional({ node, type }: DeclaredParameter): boolean {
  return node.questionToken !== undefined || node.initializer !== undefined || admitsUndefined(type);
}

function needsElements(checker: ts.TypeChecker, list: ts.Type): boolean {
  return checker.isTupleType(list) && (list as ts.TupleTypeReference).target.minLength > 0;
}

function wireName(docs: readonly Doc[], diagnostics: Diagnostic[]): string | undefined {
  const tag = docs
    .flatMap(({ tags, path }) => (path?.length ? [] : tags))
    .find(({ name }) => name === "rename");
  if (!tag) return undefined;
  const name = /^(["'`]?)([^\s"'`]+)\1$/.exec(tag.text)?.[2];
  if (name !== undefined) return name;
  const message = "`@rename` needs one name, the one that the model is to use.";
  diagnostics.push(diagnosticAtTag(tag, "error", message, "Write it as `@rename user_id`."));
  return undefined;
}

/** A name for a destructured parameter that has no `@param` or `@rename`. */
function freeName(node: ts.ParameterDeclaration, taken: Set<string>): string {
  const base = ts.isArrayBindingPattern(node.name) ? "items" : "options";
  let name = base;
  for (let suffix = 2; taken.has(name); suffix++) name = `${base}${suffix}`;
  taken.add(name);
  return name;
}

/** `@param` and a comment on the parameter have equal rank, so their texts are joined. */
function joined(docs: readonly Doc[]): Doc[] {
  const own = docs.filter((doc) => !doc.path?.length && !doc.lenient);
  const description = [...new Set(own.map((doc) => doc.description).reverse())].filter(Boolean).join(" ");
  return docs.map((doc) => {
    if (doc.path?.length) return doc;
    const tags = doc.tags.filter(({ name }) => name !== "rename");
    return { ...doc, tags, ...(own.includes(doc) && { description }) };
  });
}
