import { isFromModel, type GeneratedInput } from "../../src/arguments/generated-format.js";
import { takeMarks } from "../../src/arguments/standard/marks.js";
import type { JsonSchema } from "../../src/json/json.js";
import type { ts } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import { derivesFromInjected, MISPLACED_INJECTED } from "./caller/injected.js";
import { checkCode, type CheckCode, type DtoNote } from "./dto/check-code.js";
import type { InputContext } from "./dto/input-context.js";
import { addShownKeywords } from "./dto/shown-keywords.js";
import { NO_SCOPE, type TypeSyntax } from "./origins/origin.js";
import type { Tracer } from "./origins/tracer.js";
import { findUnresolved } from "./origins/unresolved.js";
import type { Parameter } from "./parameters.js";
import { isBraces } from "./read/object.js";
import { TypeReader } from "./read/type-reader.js";
import type { Place } from "./read/read-context.js";
import { NEVER, refusalAt, unresolved } from "./read/refusals.js";
import { finish } from "./schema/finish.js";
import { takeMarkers } from "./schema/markers.js";
import { documented, objectOf, type Draft, type SchemaNode } from "./schema/model.js";
import { takeSchemaUses } from "./standard/schema-uses.js";
import { admitsUndefined, definedMembers } from "./type-facts.js";

/** The schema of an input. If the diagnostics hold an error, the other fields must not be used. */
export interface DescribedType extends Omit<GeneratedInput, "validate" | "check"> {
  readonly check?: CheckCode;
  readonly diagnostics: Diagnostic[];
}

/** Reads the types of one input. `site` is the node that is linked to the result. */
export class InputReader extends TypeReader implements InputContext {
  readonly unenforced: Diagnostic[] = [];

  constructor(
    tracer: Tracer,
    readonly site: ts.Node,
  ) {
    super(tracer, false);
  }
}

/** Describes the type argument of `schemaOf<T>()`. */
export function describeType(tracer: Tracer, node: ts.TypeNode): DescribedType {
  const reader = new InputReader(tracer, node);
  const place = { subject: `the type \`${node.getText().replace(/\s+/g, " ")}\``, root: node, path: "" };
  const type = tracer.checker.getTypeFromTypeNode(node);
  const model = readWritten(reader, node, type, tracer.trace(node, NO_SCOPE), place, true);
  return finishInput(reader, model, () => place);
}

/** Describes the arguments of a tool. `root` is where an error about all of them points, and `site` is linked to the result. */
export function describeInput(
  tracer: Tracer,
  tool: string,
  root: ts.Node,
  all: Parameter[],
  site: ts.Node,
): DescribedType {
  const reader = new InputReader(tracer, site);
  const parameters = all.filter(({ binding }) => isFromModel(binding));
  const placeOf = (parameter: Parameter): Place => ({
    subject: `parameter \`${parameter.binding.name ?? parameter.key}\` of tool \`${tool}\``,
    root: parameter.node,
    path: "",
    inferred: !parameter.written,
    parameter,
  });
  const read = (parameter: Parameter) => {
    const { written, type, origins, docs, binding } = parameter;
    const isRoot = binding.from === "arguments";
    return documented(readWritten(reader, written, type, origins, placeOf(parameter), isRoot), docs);
  };
  const [first] = parameters;
  if (first?.binding.from === "arguments") {
    const place = placeOf(first);
    const placeIn = (key?: string) => ({ ...place, path: key === undefined ? "" : `.${key}` });
    return finishInput(reader, read(first), placeIn, first);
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
  reader: TypeReader,
  node: ts.TypeNode | undefined,
  type: ts.Type,
  origins: TypeSyntax[],
  place: Place,
  isRoot: boolean,
): SchemaNode {
  const missing = findUnresolved(node, reader.checker);
  if (missing) return reader.refuse(place, ...unresolved(missing));
  if (derivesFromInjected(node, reader.checker)) return reader.refuse(place, ...MISPLACED_INJECTED);
  const members = definedMembers(type);
  if (members.length === 0 && !admitsUndefined(type)) {
    return reader.refuse(place, ...NEVER);
  }
  const isEmpty =
    isRoot && members.length === 1 && members.every((member) => isBraces(reader.checker, member));
  return isEmpty
    ? objectOf([], false)
    : reader.readRoot(type, origins, { ...place, written: node ? [node] : [] });
}

function finishInput(
  reader: InputReader,
  model: SchemaNode,
  placeOf: (property?: string) => Place,
  sole?: Parameter,
): DescribedType {
  // A refused type is modelled as `unknown`, so applying its tags would add false errors.
  if (reader.diagnostics.length > 0) return { parameters: {}, diagnostics: reader.diagnostics };
  const { schema, diagnostics, ...rest } = finish(reader, model, placeOf);
  const { parameters, markers } = takeMarkers(schema);
  for (const { property, injected } of markers) {
    if (injected) diagnostics.push(refusalAt(placeOf(property), MISPLACED_INJECTED));
  }
  const dtos = new Map(markers.flatMap(({ pointer, dto }) => (dto ? [[pointer, dto as DtoNote]] : [])));
  const uses = takeSchemaUses(parameters);
  addShownKeywords(parameters);
  const { unchecked } = takeMarks(parameters);
  // A schema may say that it takes anything, but arguments are an object.
  if (sole && uses.has("")) Object.assign(parameters, { type: "object" });
  return {
    parameters,
    ...rest,
    ...(Object.keys(unchecked).length > 0 && { unchecked }),
    ...(dtos.size + uses.size > 0 && {
      check: checkCode(dtos, uses, sole !== undefined && emptyMeansAbsent(sole, parameters)),
    }),
    diagnostics: distinct([...reader.warnings.values(), ...reader.unenforced, ...diagnostics]),
  };
}

/** Whether empty arguments leave a sole object out: it is optional, and `{}` would not fit or would hide its default. */
export function emptyMeansAbsent({ binding, required, node }: Parameter, schema: JsonSchema): boolean {
  return binding.from === "arguments" && !required && (node.initializer ?? schema.required) !== undefined;
}

/** For a sole object that may be left out: accepts `{}`, but requires the required properties once any is sent. */
export function allOrNothing(schema: JsonSchema): JsonSchema {
  const { required, ...rest } = schema as Draft;
  if (!required || rest.additionalProperties !== false) return schema;
  const needs = Object.keys(rest.properties ?? {})
    .map((name) => [name, required.filter((other) => other !== name)] as const)
    .filter(([, others]) => others.length > 0);
  return needs.length > 0 ? { ...rest, dependentRequired: Object.fromEntries(needs) } : rest;
}

/** Removes the repeats that come from a type being used twice. */
function distinct(diagnostics: Diagnostic[]): Diagnostic[] {
  return [...new Map(diagnostics.map((each) => [JSON.stringify(each), each])).values()];
}
