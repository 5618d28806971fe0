import { ts } from "../../compiler.js";
import { paragraphs } from "./description.js";
import { docsOf, lenient, type Doc } from "./doc.js";
import { documentedBy } from "./inherited.js";
import { readMethodComment, type SignatureDocs } from "./method-comment.js";

/** The parameters that a caller fills: all but `this`. */
export function parametersOf(declaration: ts.SignatureDeclaration): ts.ParameterDeclaration[] {
  return declaration.parameters.filter(({ name }) => !(ts.isIdentifier(name) && name.text === "this"));
}

/**
 * Reads the comments of a signature whose parameters are `nodes`. Without a description, or with `@inheritDoc`, it
 * also takes those of the method that it overrides or implements.
 */
export function signatureDocs(
  declaration: ts.SignatureDeclaration,
  tool: string,
  checker: ts.TypeChecker,
  nodes: readonly ts.ParameterDeclaration[] = parametersOf(declaration),
  seen = new Set<ts.Node>(),
): SignatureDocs {
  seen.add(declaration);
  const doc = commentOf(declaration);
  let docs = readMethodComment(doc, nodes, tool);
  const read = (other: ts.SignatureDeclaration) => signatureDocs(other, tool, checker, undefined, seen);

  // With `...args: Parameters<F>`, some parameters were declared and documented on `F`.
  const lender = nodes.find(({ parent }) => parent !== declaration)?.parent;
  if (lender) {
    const lent = read(lender);
    const parameters = nodes.map(
      (node) => lent.parameters[parametersOf(lender).indexOf(node)] ?? { docs: [] },
    );
    docs = merged(docs, { ...lent, parameters }, false);
  }
  const asks = doc?.inherits !== undefined;
  if (doc?.description && !asks) return docs;
  const candidates = documentedBy(declaration, doc, checker)
    .flatMap((member) => signatureOf(member, checker) ?? [])
    .filter((member) => !seen.has(member))
    .map(read);
  const inherited =
    candidates.find(({ description }) => description) ??
    candidates.find(({ returns, parameters }) => returns || parameters.some((each) => each.docs.length > 0));
  const isSupplement = asks || !doc?.tags.some(({ name }) => name === "description" || name === "summary");
  return inherited ? merged(docs, inherited, isSupplement && !lender) : docs;
}

/** Merges `other` into `own`, which wins. With `joins`, both descriptions are kept, the other's first. */
function merged(own: SignatureDocs, other: SignatureDocs, joins: boolean): SignatureDocs {
  return {
    description: joins
      ? paragraphs([other.description, own.description])
      : own.description || other.description,
    returns: own.returns || other.returns,
    exampleRequests: [...new Set([...own.exampleRequests, ...other.exampleRequests])],
    parameters: own.parameters.map((parameter, index) => {
      const { docs = [], ...name } = other.parameters[index] ?? {};
      const added = docs.filter((doc) => !parameter.docs.includes(doc));
      return { ...name, ...parameter, docs: [...parameter.docs, ...lenient(added)] };
    }),
    diagnostics: own.diagnostics,
  };
}

/** A method itself, or the function type of a property. */
function signatureOf(member: ts.Declaration, checker: ts.TypeChecker): ts.SignatureDeclaration | undefined {
  if (ts.isFunctionLike(member)) return member;
  const [signature] = checker.getNonNullableType(checker.getTypeAtLocation(member)).getCallSignatures();
  return signature?.getDeclaration();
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
