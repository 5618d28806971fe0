import type { Binding, GeneratedInput } from "../../src/arguments/generated-format.js";
import type { JsonSchema } from "../../src/arguments/json.js";
import { ts } from "../compiler.js";
import { diagnosticAt, type Diagnostic } from "../diagnostic.js";
import { parametersOf, signatureDocs } from "./docs/signature-docs.js";
import { NO_SCOPE, type Origin, type Scope } from "./origins/origin.js";
import { argumentOrigins, inherited } from "./origins/projections.js";
import type { Tracer } from "./origins/tracer.js";
import { findUnresolved } from "./origins/unresolved.js";
import { bindParameters, type Parameter } from "./parameters.js";
import { isBraces } from "./read/object.js";
import { Reader } from "./read/reader.js";
import type { Place } from "./read/reading.js";
import { NEVER, unresolved } from "./read/refusals.js";
import { finish } from "./schema/finish.js";
import { documented, objectOf, type Model } from "./schema/model.js";
import { admitsUndefined, definedMembers } from "./type-facts.js";

/** A method or function to describe. */
export interface ToolSite {
  readonly name: string;
  /** It supplies the parameters and the doc comment, and may be in a base class or a declaration file. */
  readonly declaration: ts.SignatureDeclaration;
  /** Its resolved type. For a method, that on the toolbox's instance type, so that a base's `T` is filled in. */
  readonly type: ts.Type;
  /** The toolbox's class, whose `extends` clause may give a base's `T` its tags. */
  readonly owner?: ts.ClassLikeDeclaration | undefined;
}

/** The schema of an input. With an error among the diagnostics the other fields mean nothing. */
export interface DescribedType extends Omit<GeneratedInput, "validate"> {
  readonly diagnostics: Diagnostic[];
}

/** All that a tool's signature and comments say. */
export interface DescribedTool extends DescribedType {
  /** Empty if there is no doc comment. */
  readonly description: string;
  readonly output?: JsonSchema;
  readonly bindings: Binding[];
  /** The number of parameters, unless there is a rest parameter. */
  readonly count: number | undefined;
}

/** Describes a method or function. */
export function describeTool(tracer: Tracer, site: ToolSite): DescribedTool {
  const { checker } = tracer;
  const { name, declaration } = site;
  const { description, diagnostics, parameters: comments } = signatureDocs(declaration, name, checker);
  const [signature, ...overloads] = checker.getNonNullableType(site.type).getCallSignatures();
  if (!signature || overloads.length > 0 || checker.isImplementationOfOverload(declaration)) {
    const [cause, remedy] = signature
      ? ["has overloads, but a tool has one signature", "Merge them into one, or make a tool for each."]
      : unresolved();
    diagnostics.push(
      diagnosticAt(declaration.name ?? declaration, "error", `tool \`${name}\` ${cause}.`, remedy),
    );
    return { description, parameters: {}, bindings: [], count: undefined, diagnostics };
  }

  const nodes = parametersOf(declaration);
  const declared = signature.parameters.flatMap((symbol, index) => {
    const node = nodes[index] ?? symbol.valueDeclaration;
    if (!node || !ts.isParameter(node)) return [];
    return [{ node, type: checker.getTypeOfSymbol(symbol), written: writtenFor(checker, node, index) }];
  });
  const parameters = bindParameters(checker, declared, comments, diagnostics);
  const scope = scopeOf(tracer, site);
  const input = describeInput(tracer, name, declaration, parameters, scope);
  const output = describeOutput(tracer, signature, declaration, scope);
  const bindings = parameters.map(({ binding }) => binding);
  return {
    description,
    ...input,
    ...(output && { output }),
    bindings,
    count: parameters.some(({ node }) => node.dotDotDotToken) ? undefined : parameters.length,
    diagnostics: distinct([...diagnostics, ...input.diagnostics]),
  };
}

/** The declaration that holds a parameter's type. In `const f: Handler = (id) => ...` it is the one in `Handler`. */
function writtenFor(
  checker: ts.TypeChecker,
  node: ts.ParameterDeclaration,
  index: number,
): ts.ParameterDeclaration {
  if (node.type || !(ts.isArrowFunction(node.parent) || ts.isFunctionExpression(node.parent))) return node;
  const [signature] = checker.getContextualType(node.parent)?.getCallSignatures() ?? [];
  const given = signature?.parameters[index]?.valueDeclaration;
  return given && ts.isParameter(given) && given.type && !given.dotDotDotToken ? given : node;
}

/** Describes the type argument of `schemaOf<T>()`. */
export function describeType(tracer: Tracer, node: ts.TypeNode): DescribedType {
  const reader = new Reader(tracer, false);
  const place = { subject: `the type \`${node.getText().replace(/\s+/g, " ")}\``, root: node, path: "" };
  const type = tracer.checker.getTypeFromTypeNode(node);
  const model = readWritten(reader, node, type, tracer.trace(node, NO_SCOPE), place, true);
  const described = finishInput(reader, model, () => place);
  return { ...described, diagnostics: distinct(described.diagnostics) };
}

function describeInput(
  tracer: Tracer,
  tool: string,
  root: ts.Node,
  all: Parameter[],
  scope: Scope,
): DescribedType {
  const reader = new Reader(tracer, false);
  const parameters = all.filter(({ binding }) => binding.from !== "context");
  const placeOf = ({ node, written, key, binding }: Parameter): Place => ({
    subject: `parameter \`${binding.name ?? key}\` of tool \`${tool}\``,
    root: node,
    path: "",
    inferred: !written.type,
  });
  const read = (parameter: Parameter) => {
    const { written, type, docs, binding } = parameter;
    const origins = tracer.traceDeclared(written, scope);
    const isRoot = binding.from === "arguments";
    return documented(readWritten(reader, written.type, type, origins, placeOf(parameter), isRoot), docs);
  };
  const [first] = parameters;
  if (first?.binding.from === "arguments") {
    const place = placeOf(first);
    return finishInput(reader, read(first), (key) => ({
      ...place,
      path: key === undefined ? "" : `.${key}`,
    }));
  }
  const properties = parameters.map((parameter, index) => {
    const { key, required } = parameter;

    if (parameters.findIndex((other) => other.key === key) < index) {
      const cause = `is sent as \`${key}\`, and so is another`;
      reader.refuse(placeOf(parameter), cause, "Give one of them another name with `@rename`.");
    }
    return { name: key, model: read(parameter), required };
  });
  return finishInput(reader, objectOf(properties, false), (key) => {
    const parameter = parameters.find((each) => each.key === key);
    return parameter ? placeOf(parameter) : { subject: `tool \`${tool}\``, root, path: "" };
  });
}

/** Reads a type that was written as `node`. At the root, `{}` means "no arguments". */
function readWritten(
  reader: Reader,
  node: ts.TypeNode | undefined,
  type: ts.Type,
  origins: Origin[],
  place: Place,
  isRoot: boolean,
): Model {
  const missing = findUnresolved(node, reader.checker);
  if (missing) return reader.refuse(place, ...unresolved(missing));
  const members = definedMembers(type);
  if (members.length === 0 && !admitsUndefined(type)) {
    return reader.refuse(place, ...NEVER);
  }
  const isEmpty =
    isRoot && members.length === 1 && members.every((member) => isBraces(reader.checker, member));
  return isEmpty ? objectOf([], false) : reader.readRoot(type, origins, place);
}

function finishInput(reader: Reader, model: Model, placeOf: (property?: string) => Place): DescribedType {
  // What was refused stands in the model as `unknown`, and its tags would only add false errors.
  if (reader.diagnostics.length > 0) return { parameters: {}, diagnostics: reader.diagnostics };
  const { schema, ...rest } = finish(reader, model, placeOf);
  return { parameters: schema, ...rest };
}

function describeOutput(
  tracer: Tracer,
  signature: ts.Signature,
  declaration: ts.SignatureDeclaration,
  scope: Scope,
): JsonSchema | undefined {
  const type = tracer.checker.getAwaitedType(signature.getReturnType());
  if (!type || admitsUndefined(type) || definedMembers(type).length === 0) return undefined;
  if (findUnresolved(declaration.type, tracer.checker)) return undefined;
  const origins = tracer
    .trace(declaration.type, scope)
    .flatMap((origin) => argumentOrigins([origin], (name) => /^Promise(?:Like)?$/.test(name), 0) ?? origin);
  const reader = new Reader(tracer, true);
  const place = { subject: "the result", root: declaration, path: "" };
  const model = reader.readRoot(type, origins, place);
  if (reader.diagnostics.length > 0) return undefined;
  const { schema, diagnostics } = finish(reader, model, () => place);
  const saysNothing = ["type", "anyOf"].every((keyword) => !(keyword in schema));
  return diagnostics.length > 0 || saysNothing ? undefined : schema;
}

/** What the type parameters of the class that declares a method stand for, seen from the toolbox. */
function scopeOf(tracer: Tracer, { owner, declaration }: ToolSite): Scope {
  const holder = ts.findAncestor(declaration, ts.isClassLike);
  let leaves = owner ? [{ node: owner as ts.Node, scope: NO_SCOPE }] : [];
  while (leaves.length > 0) {
    const found = leaves.find(({ node }) => node === holder);
    if (found) return found.scope;
    leaves = leaves.flatMap((leaf) => inherited(tracer, leaf)).flatMap((origin) => origin.leaves);
  }
  return NO_SCOPE;
}

/** A type that is used twice has its faults found twice. */
function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((each) => [JSON.stringify(each), each])).values()];
}
