import { isFromModel, type Binding } from "../../src/arguments/generated-format.js";
import { ts } from "../compiler.js";
import { quote } from "../emit/literal.js";
import type { FoundTool, Signature } from "../entry.js";
import { instanceType } from "../find/class-chain.js";
import { functionOf } from "../find/own-use.js";
import type { Site } from "../link/link-site.js";
import { packageFolder } from "../project/paths.js";
import type { ProgramReader } from "../read-sites.js";
import { parametersOf } from "../types/docs/signature-docs.js";
import { readShapes, tupleElements, tupleShape, type Element, type ShapeOf } from "./read-shape.js";
import { shapeText, type Shape } from "./shape-text.js";

/** A character costs the compiler about 10 type instantiations, and it allows 5 million for one decorator. */
const MAX_TEXT = 300_000;

/** Adds to a site what lets the compiler, and the check at registration, notice that it has changed. */
export function withSignatures(reader: ProgramReader, site: Site): Site {
  // A generic type may expand without end, so the number of objects is always limited.
  for (let maxObjects = 4096; ; maxObjects >>= 1) {
    const signatures = signaturesOf(reader, site, maxObjects);
    if (maxObjects === 0 || JSON.stringify(signatures).length <= MAX_TEXT)
      return { ...site, entry: { ...site.entry, signatures } };
  }
}

function signaturesOf(reader: ProgramReader, { entry, node, link }: Site, maxObjects: number): Signature[] {
  const checker = reader.program.getTypeChecker();
  const text = (root: (shapeOf: ShapeOf) => Shape): Signature =>
    shapeText(readShapes(reader.program, reader.project.config.options, maxObjects, root));
  const call = ts.isCallExpression(node) ? node : undefined;
  const typeArgument = entry.kind === "type" && call?.typeArguments?.[0];
  if (typeArgument) return [text((shapeOf) => shapeOf(checker.getTypeFromTypeNode(typeArgument)))];

  const fn = entry.kind === "function" ? call?.arguments[link ? 1 : 0] : undefined;
  const owner = fn ? undefined : ts.findAncestor(node, ts.isClassLike);
  return entry.tools.map((tool) => {
    const method = owner && checker.getPropertyOfType(instanceType(owner, checker), tool.schema.method ?? "");
    const type = fn ? checker.getTypeAtLocation(fn) : method && checker.getTypeOfSymbol(method);
    // Of several signatures, as mixins give, the compiler infers from the last.
    const signature = type && checker.getNonNullableType(type).getCallSignatures().at(-1);
    if (!signature) return { type: "unknown", aliases: [] };
    const declaration = fn ? functionOf(fn, checker) : signature.getDeclaration();
    return {
      ...text((shapeOf) => parametersShape(checker, signature, tool.schema.bindings, shapeOf)),
      keepsNames: declaration && keepsNames(reader, tool, declaration, node.getSourceFile()),
    };
  });
}

function parametersShape(
  checker: ts.TypeChecker,
  signature: ts.Signature,
  bindings: readonly Binding[],
  shapeOf: ShapeOf,
): Shape {
  const elements = signature.parameters.flatMap((symbol): Element[] => {
    const node =
      symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration)
        ? symbol.valueDeclaration
        : undefined;
    const type = checker.getTypeOfSymbol(symbol);
    if (node?.dotDotDotToken || (node && isJsDocRest(node))) return tupleElements(checker, type);
    if (node && checker.isOptionalParameter(node)) return [{ kind: "optional", type }];
    const acceptsUndefined = node?.initializer !== undefined;
    return [
      {
        kind: "required",
        type: acceptsUndefined ? checker.getNullableType(type, ts.TypeFlags.Undefined) : type,
      },
    ];
  });
  const labels = elements.map((_, index) => bindings[index]?.name ?? `_${index}`);
  return tupleShape(elements, labels, ({ type, kind }, index) => {
    const binding = bindings[index];
    if (!binding || isFromModel(binding)) return shapeOf(type, kind === "optional");
    // What the caller supplies has no schema. It is enough that a context or a signal is still one.
    const own = checker.getNonNullableType(type);
    const key = ["aborted", "callId", "signal", "data", "progress"].find((name) => own.getProperty(name));
    return { parts: [binding.from === "injected" || !key ? "any" : `runtime.ObjectWith<${quote(key)}>`] };
  });
}

function isJsDocRest(node: ts.ParameterDeclaration): boolean {
  return ts.getJSDocType(node)?.kind === ts.SyntaxKind.JSDocVariadicType;
}

/** Another package is built apart, and may be minified where the generated file is not. */
function keepsNames(
  { cache }: ProgramReader,
  { schema, place }: FoundTool,
  declaration: ts.SignatureDeclaration,
  source: ts.SourceFile,
): boolean {
  const folderOf = (file: string): string | undefined =>
    packageFolder(file, (path) => cache.read(path)?.text);
  const files = [declaration.getSourceFile().fileName, place.file ?? ""];
  if (files.some((file) => /\.d\.[cm]?ts$/.test(file) || folderOf(file) !== folderOf(source.fileName)))
    return false;
  const names = parametersOf(declaration).map(({ name }) => (ts.isIdentifier(name) ? name.text : undefined));
  const hasName = schema.bindings.some(({ from }) => ["property", "rest", "injected"].includes(from));
  return hasName && names.every((name, index) => name === schema.bindings[index]?.name);
}
