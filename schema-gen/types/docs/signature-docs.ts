import { ts } from "../../compiler.js";
import type { Diagnostic } from "../../diagnostic.js";
import { diagnosticAtTag, docsOf, lenient, type Doc, type Tag } from "./doc.js";
import { withoutLinks } from "./parse-comment.js";
import { ANNOTATIONS, CONSTRAINTS, lookalikeRemedy } from "./tag-names.js";

/** What the comments of a method or function say. */
export interface SignatureDocs {
  readonly description: string;
  /** By position, strongest first. `name` is what `@param` calls a destructured parameter. */
  readonly parameters: readonly { docs: Doc[]; name?: string }[];
  readonly diagnostics: Diagnostic[];
}

const PARAM =
  /^(?:\{(?:[^{}]|\{[^{}]*\})*\}\s*)?(?:\[([^\]=\s]+)[^\]]*\]|(?:\.\.\.)?([^\s:]+)):?\s*(?:-\s+)?(.*)$/s;

/** The parameters that a caller fills: all but `this`. */
export function parametersOf(declaration: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return declaration.parameters.filter(({ name }) => !(ts.isIdentifier(name) && name.text === "this"));
}

/** Reads the comments of a signature. One that has none of its own has those of the method that it overrides. */
export function signatureDocs(
  declaration: ts.SignatureDeclaration,
  tool: string,
  checker: ts.TypeChecker,
): SignatureDocs {
  const doc = commentOf(declaration);
  const own = readComments(declaration, doc, tool);
  if (own.description && !doc?.tags.some((tag) => /^inheritdoc$/i.test(tag.name))) return own;
  const inherited = overridden(declaration, checker)
    .map((parent) => signatureDocs(parent, tool, checker))
    .find((docs) => docs.description || docs.parameters.some((parameter) => parameter.docs.length > 0));
  if (!inherited) return own;
  return {
    description: own.description || inherited.description,
    parameters: own.parameters.map((parameter, index) => {
      const { docs = [], ...name } = inherited.parameters[index] ?? {};
      return { ...name, ...parameter, docs: [...parameter.docs, ...lenient(docs)] };
    }),
    diagnostics: own.diagnostics,
  };
}

/** The comment on a function, or on the constant or property that holds it, even through `functionTool(...)`. */
function commentOf(declaration: ts.Node): Doc | undefined {
  for (let node = declaration; ; node = node.parent) {
    const [doc] = docsOf(node);
    const held = ts.isExpression(node) && !ts.isFunctionDeclaration(node);
    const inner = ts.isFunctionTypeNode(node) || ts.isVariableDeclaration(node);
    if (doc || !(held || inner || ts.isVariableDeclarationList(node))) return doc;
    if (ts.isArrayLiteralExpression(node.parent) || ts.isFunctionLike(node.parent)) return undefined;
  }
}

function overridden(
  declaration: ts.SignatureDeclaration,
  checker: ts.TypeChecker,
): ts.SignatureDeclaration[] {
  const { parent, name } = declaration;
  if (!name || !(ts.isClassLike(parent) || ts.isInterfaceDeclaration(parent))) return [];
  const key = checker.getSymbolAtLocation(name)?.name ?? "";
  return [...(parent.heritageClauses ?? [])]
    .flatMap((clause) => clause.types)
    .flatMap((base) => checker.getTypeAtLocation(base).getProperty(key)?.declarations ?? [])
    .map((member) => (ts.isPropertySignature(member) && member.type ? member.type : member))
    .filter(ts.isFunctionLike)
    .filter((member) => member !== declaration);
}

function readComments(
  declaration: ts.SignatureDeclaration,
  doc: Doc | undefined,
  tool: string,
): SignatureDocs {
  const nodes = parametersOf(declaration);
  const parameters = nodes.map((node): { docs: Doc[]; name?: string } => ({ docs: docsOf(node) }));
  const diagnostics: Diagnostic[] = [];
  const description = [doc?.description ?? ""];

  /** Where `@param name` points. A destructured parameter goes by its properties, or by any name that is free. */
  function locate(path: string[]): [index: number, path: string[]] {
    const [name = "", ...rest] = path;
    const named = nodes.findIndex((node, i) => (parameters[i]?.name ?? node.name.getText()) === name);
    if (named >= 0) return [named, rest];
    const holder = nodes.findIndex(
      ({ name: pattern }) =>
        ts.isObjectBindingPattern(pattern) &&
        pattern.elements.some((element) => (element.propertyName ?? element.name).getText() === name),
    );
    if (holder >= 0) return [holder, path];
    const free = nodes.findIndex((node, i) => !ts.isIdentifier(node.name) && !parameters[i]?.name);
    const parameter = parameters[free];
    if (parameter) parameter.name = name;
    return [free, rest];
  }

  let following: Tag[] | undefined;
  for (const tag of doc?.tags ?? []) {
    const forValue = CONSTRAINTS.has(tag.name) || tag.name === "default" || tag.name === "rename";
    if (/^(?:param|arg|argument)$/.test(tag.name)) {
      const [, optionalName, name = optionalName ?? "", text = ""] = PARAM.exec(tag.text) ?? [];
      const [index, path] = locate(name.replaceAll("[]", "").split("."));
      const words = withoutLinks(text.replace(/\n +/g, "\n"));
      parameters[index]?.docs.push({
        node: tag.node,
        description: words,
        tags: (following = []),
        path,
        source: tag,
      });
      if (index < 0) following = [];
      if (index < 0 && name !== "this") diagnostics.push(strayParam(tag, name, tool, nodes));
    } else if (following && (forValue || lookalikeRemedy(tag.name) || tag.inline)) {
      following.push(tag);
    } else if (/^returns?$/.test(tag.name)) {
      following = [];
    } else if (forValue) {
      const message = `\`@${tag.name}\` cannot apply to tool \`${tool}\` as a whole.`;
      const remedy = "Move it to a comment on the parameter, or after that parameter's `@param`.";
      diagnostics.push(diagnosticAtTag(tag, "error", message, remedy));
    } else if (ANNOTATIONS.has(tag.name)) {
      if (tag.name === "description") description.push(withoutLinks(tag.text));
      if (tag.name === "deprecated") description.push(deprecation(tag));
    }
  }
  return { description: description.filter(Boolean).join("\n\n"), parameters, diagnostics };
}

/** The sentence that tells a model about `@deprecated`. */
export function deprecation(tag: Tag): string {
  return tag.text ? `Deprecated: ${withoutLinks(tag.text)}` : "Deprecated.";
}

function strayParam(tag: Tag, name: string, tool: string, nodes: ts.ParameterDeclaration[]): Diagnostic {
  const names = nodes
    .filter((node) => ts.isIdentifier(node.name))
    .map((node) => `\`${node.name.getText()}\``);
  return diagnosticAtTag(
    tag,
    "warning",
    `\`@param ${name}\` names no parameter of tool \`${tool}\`.`,
    names.length > 0 ? `Name one of ${names.join(", ")}, or remove the tag.` : "Remove the tag.",
  );
}
