import type { Binding } from "../../src/arguments/generated-format.js";
import { ts } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import { membersBinding, suppliedProperties } from "./caller/members.js";
import { hasClientDecorator } from "./caller/parameter-decorators.js";
import { callerBinding, isDeclaredFromModel, type BindContext } from "./caller/supplier.js";
import { isOptionalParameter, type DeclaredParameter } from "./declared-parameters.js";
import { diagnosticAtTag, type Doc } from "./docs/doc.js";
import { defaultsOf } from "./docs/parameter-defaults.js";
import type { SignatureDocs } from "./docs/method-comment.js";
import { builtinName, unmapped } from "./read/builtin.js";
import { foldedProperties } from "./read/folded-properties.js";
import { listOf } from "./read/list.js";
import { isBraces } from "./read/object.js";
import { typiaDefault } from "./read/typia-tags.js";
import { sentTypeOf } from "./standard/schema-mark.js";
import { definedMembers, hasSymbolKey, isCallable, isPrimitive, partsOf } from "./type-facts.js";

/** One parameter of a tool, with the source of its value. */
export interface Parameter extends DeclaredParameter {
  readonly binding: Binding;
  /** The property name that the model uses. */
  readonly key: string;
  /** Whether the author has said that the model sends all of it, with `@fromModel` or a decorator such as `@Body()`. */
  readonly isDeclaredFromModel: boolean;
  readonly required: boolean;
  /** Strongest first. */
  readonly docs: Doc[];
}

/** Decides for each parameter where its value comes from, and under which name. */
export function bindParameters(
  context: BindContext,
  declared: readonly DeclaredParameter[],
  comments: SignatureDocs["parameters"],
): Parameter[] {
  const { checker, tracer } = context.probe;
  const supplied = declared.map((parameter, index) =>
    callerBinding(context, parameter, comments[index] ?? { docs: [] }),
  );
  const sentCount = supplied.filter((binding) => binding === undefined).length;
  const taken = new Set(declared.map(({ node }) => node.name.getText()));
  return declared.map((parameter, index) => {
    const { node, type } = parameter;
    const { docs = [], name: documented } = comments[index] ?? {};
    const name = ts.isIdentifier(node.name) ? node.name.text : undefined;
    const renamed = wireName(docs, context.diagnostics);
    const isRest = node.dotDotDotToken !== undefined;
    const isObject = [type, sentTypeOf(checker, type, parameter.origins)].every((each) =>
      isPlainObject(checker, each),
    );
    const isSole = sentCount === 1 && renamed === undefined && isObject;
    const from = isRest ? "rest" : isSole ? "arguments" : "property";
    const key = renamed ?? parameter.wireName ?? name ?? documented ?? freeName(node, taken);
    const optional = isOptionalParameter(parameter);
    // A request has nowhere to put the caller's values into a body.
    const takesMembers = !supplied[index] && isObject && !hasClientDecorator(node, checker);
    const binding: Binding = supplied[index] ?? {
      from,
      ...(name !== undefined && { name }),
      ...(from !== "arguments" && key !== name && { key }),
      ...(takesMembers && membersBinding(checker, suppliedProperties(tracer, parameter))),
    };
    const required = isRest ? definedMembers(type).every((list) => needsElements(checker, list)) : !optional;
    const all = [
      ...defaultsOf(checker, node, from === "arguments"),
      ...joined(docs),
      ...typiaDefault(checker, type, node),
    ];
    return {
      ...parameter,
      binding,
      key,
      isDeclaredFromModel: isDeclaredFromModel(checker, node, docs),
      required,
      docs: all,
    };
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
