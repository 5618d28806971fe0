import type { Binding } from "../../src/arguments/generated-format.js";
import { isObject } from "../../src/json/json.js";
import { ts } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import { defaultDoc, diagnosticAtTag, type Doc } from "./docs/doc.js";
import { literalValue } from "./docs/literal-value.js";
import type { SignatureDocs } from "./docs/signature-docs.js";
import { ownExportName } from "./own-export.js";
import { builtinName, unmapped } from "./read/builtin.js";
import { listOf } from "./read/list.js";
import { isBraces } from "./read/object.js";
import {
  admitsUndefined,
  definedMembers,
  hasSymbolKey,
  isCallable,
  isPrimitive,
  partsOf,
} from "./type-facts.js";

/** One parameter of a tool, as a model is to fill it. */
export interface Parameter {
  readonly node: ts.ParameterDeclaration;
  /** Where its type is written, which is nearly always `node`. */
  readonly written: ts.ParameterDeclaration;
  readonly type: ts.Type;
  readonly binding: Binding;
  /** Its name on the wire. */
  readonly key: string;
  readonly required: boolean;
  /** Strongest first. */
  readonly docs: Doc[];
}

/** Decides for each parameter where its value comes from, and under which name. */
export function bindParameters(
  checker: ts.TypeChecker,
  declared: readonly Pick<Parameter, "node" | "written" | "type">[],
  comments: SignatureDocs["parameters"],
  diagnostics: Diagnostic[],
): Parameter[] {
  const sent = declared.filter(({ type }) => !isContext(checker, type));
  const taken = new Set(declared.map(({ node }) => node.name.getText()));
  return declared.map((parameter, index) => {
    const { node, type } = parameter;
    const { docs = [], name: documented } = comments[index] ?? {};
    const name = ts.isIdentifier(node.name) ? node.name.text : undefined;
    const renamed = wireName(docs, diagnostics);
    const isRest = node.dotDotDotToken !== undefined;
    let from: Binding["from"] = isRest ? "rest" : "property";
    if (!sent.includes(parameter)) from = "context";
    else if (sent.length === 1 && !isRest && renamed === undefined && isPlainObject(checker, type))
      from = "arguments";
    const key = renamed ?? name ?? documented ?? freeName(node, taken);
    const onWire = from === "property" || from === "rest";
    const binding = { from, ...(name !== undefined && { name }), ...(onWire && key !== name && { key }) };
    const optional =
      node.questionToken !== undefined || node.initializer !== undefined || admitsUndefined(type);
    const required = isRest ? definedMembers(type).every((list) => needsElements(checker, list)) : !optional;
    const all = [...defaultsOf(checker, node, from === "arguments"), ...joined(docs)];
    return { ...parameter, binding, key, required, docs: all };
  });
}

/** Whether a type is an object with named properties, or one that says it has none. */
export function isPlainObject(checker: ts.TypeChecker, type: ts.Type): boolean {
  const [only, ...others] = definedMembers(type);
  if (!only || others.length > 0 || isPrimitive(only) || isCallable(only)) return false;
  if (partsOf(only).some((part) => builtinName(checker, unmapped(checker, part)) ?? listOf(checker, part)))
    return false;
  if (!partsOf(only).some(({ flags }) => flags & ts.TypeFlags.Object)) return false;
  if (only.getProperties().some((property) => !hasSymbolKey(property))) return only.symbol?.name !== "Object";
  const isClosed = checker.getIndexInfosOfType(only).every((info) => definedMembers(info.type).length === 0);
  return isBraces(checker, only)
    ? !only.getSymbol()?.declarations?.some(ts.isObjectLiteralExpression)
    : isClosed;
}

/** `ToolContext`, also with a narrower `data` or with fewer members. */
function isContext(checker: ts.TypeChecker, type: ts.Type): boolean {
  const [only, ...others] = definedMembers(type);
  if (!only || others.length > 0 || isPrimitive(only)) return false;
  const properties = only.getProperties();
  const context = properties
    .flatMap(({ declarations = [] }) => declarations.map(({ parent }) => parent))
    .filter(ts.isInterfaceDeclaration)
    .filter(({ name }) => name.text === "ToolContext")
    .map((owner) => checker.getTypeAtLocation(owner))
    .find(({ symbol }) => ownExportName(symbol, checker) !== undefined);
  return context !== undefined && properties.every(({ name }) => context.getProperty(name));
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

/** A name for a destructured parameter that nothing names. */
function freeName(node: ts.ParameterDeclaration, taken: Set<string>): string {
  const base = ts.isArrayBindingPattern(node.name) ? "items" : "options";
  let name = base;
  for (let suffix = 2; taken.has(name); suffix++) name = `${base}${suffix}`;
  taken.add(name);
  return name;
}

/** `@param` and a comment on the parameter are equals, so neither text replaces the other. */
function joined(docs: readonly Doc[]): Doc[] {
  const own = docs.filter((doc) => !doc.path?.length && !doc.lenient);
  const description = [...new Set(own.map((doc) => doc.description).reverse())].filter(Boolean).join(" ");
  return docs.map((doc) => {
    if (doc.path?.length) return doc;
    const tags = doc.tags.filter(({ name }) => name !== "rename");
    return { ...doc, tags, ...(own.includes(doc) && { description }) };
  });
}

/** The defaults in a parameter's code. Those of the arguments object can only show on its properties. */
function defaultsOf(checker: ts.TypeChecker, node: ts.ParameterDeclaration, isArguments: boolean): Doc[] {
  const { initializer } = node;
  const inPattern = patternDefaults(checker, node.name, []);
  if (!initializer) return inPattern;
  const value = literalValue(initializer, checker);
  if (!isArguments) return [defaultDoc(initializer, value), ...inPattern];
  const entries = isObject(value) ? Object.entries(value) : [];
  return [
    ...entries.map(([key, each]) => ({ ...defaultDoc(initializer, each, [key]), optional: true })),
    ...inPattern,
  ];
}

function patternDefaults(checker: ts.TypeChecker, pattern: ts.BindingName, path: string[]): Doc[] {
  if (!ts.isObjectBindingPattern(pattern)) return [];
  return pattern.elements.flatMap(({ name, propertyName = name, initializer, dotDotDotToken }) => {
    if (dotDotDotToken || !("text" in propertyName)) return [];
    const here = [...path, propertyName.text];
    const own = initializer ? [defaultDoc(initializer, literalValue(initializer, checker), here)] : [];
    return [...own, ...patternDefaults(checker, name, here)];
  });
}
