// The checker reduces `z.infer<typeof Pay>` to a plain type. So the syntax of a schema is traced as a constraint that
// was lost: the tracer passes that on to every type that is computed from it, and `readSchemaTypes` picks it up.
import { ts } from "../../compiler.js";
import type { Doc } from "../docs/doc.js";
import { basesOf, NO_SCOPE, type TypeSyntax } from "../origins/origin.js";
import type { TraceContext } from "../origins/trace-context.js";
import { isAnyOrUnknown } from "../type-facts.js";
import { isSchemaType, sideOf, typeAt } from "./schema-types.js";

/** Says that a type comes from a schema. `node` is where the schema is named or made. */
export interface SchemaMark extends Doc {
  readonly schema: ts.Type;
  /** The class that holds the schema in its static `schema`, as a DTO of nestjs-zod does. */
  readonly holder?: ts.Symbol;
}

/** The traced `origins` of a node without type parameters, or a mark in their place if it stands for a schema. */
export function withSchemaMark(tracer: TraceContext, node: ts.Node, origins: TypeSyntax[]): TypeSyntax[] {
  const type = origins.length === 1 || ts.isTypeQueryNode(node) ? tracer.closedType(node) : undefined;
  const own = type && schemaBehind(tracer.checker, node, type);
  const found = own ?? (type && markOfBase(tracer, type));
  if (!found) return origins.map(withMarkAsDoc);
  const [inner] = marksOf(origins[0]);
  // An alias of `typeof Pay` adds nothing, but a variable may be one that generated code can reach.
  if (inner?.schema === found.schema && !pathOf(found.node)) return origins;
  const mark: SchemaMark = { ...found, description: "", tags: [] };
  const docs = found.holder || !own ? (origins[0]?.docs ?? []).filter((doc) => !isSchemaMark(doc)) : [];
  return [{ leaves: [], docs: [...docs, mark], type, lost: mark }];
}

/** `interface Pay extends z.infer<typeof PaySchema> {}` only gives the schema's type a name. */
function markOfBase(tracer: TraceContext, type: ts.Type): SchemaMark | undefined {
  const declarations = (type.getSymbol()?.declarations ?? []).filter(ts.isInterfaceDeclaration);
  const [base, ...others] = declarations.every(({ members }) => members.length === 0)
    ? declarations.flatMap(basesOf)
    : [];
  const [mark, ...more] = base && others.length === 0 ? marksOf(tracer.trace(base, NO_SCOPE)[0]) : [];
  return more.length === 0 ? mark : undefined;
}

/** A mapped type such as `Readonly` passes on the docs of its argument as a whole, but not what that has lost. */
function withMarkAsDoc(origin: TypeSyntax): TypeSyntax {
  const { docs, lost } = origin;
  return isSchemaMark(lost) && !docs.includes(lost) ? { ...origin, docs: [...docs, lost] } : origin;
}

function schemaBehind(
  checker: ts.TypeChecker,
  node: ts.Node,
  type: ts.Type,
): Pick<SchemaMark, "node" | "schema" | "holder"> | undefined {
  if (type.flags & ts.TypeFlags.StructuredType && isSchemaType(type)) return { node, schema: type };
  // As in `typeof Pay.infer`.
  for (
    let name = ts.isTypeQueryNode(node) && node.exprName;
    name && ts.isQualifiedName(name);
    name = name.left
  ) {
    const schema = checker.getTypeAtLocation(name.left);
    if (isSchemaType(schema)) return { node: name.left, schema };
  }
  const holder = type.getSymbol();
  const declaration = holder?.valueDeclaration;
  if (!declaration || !ts.isClassLike(declaration) || !declaration.heritageClauses) return undefined;
  const statics = checker.getTypeOfSymbol(holder);
  const isInherited = statics.getProperty("schema")?.valueDeclaration?.parent !== declaration;
  const schema = isInherited && statics !== type ? typeAt(checker, statics, "schema") : undefined;
  return schema && isSchemaType(schema) ? { node: declaration, schema, holder } : undefined;
}

/** Whether a doc is a `SchemaMark`. */
export function isSchemaMark(doc: Doc | undefined): doc is SchemaMark {
  return doc !== undefined && "schema" in doc;
}

/** The marks of the schemas that a type comes from. */
export function marksOf(origin: TypeSyntax | undefined): SchemaMark[] {
  const marks = [origin?.lost, ...(origin?.docs ?? [])].filter(isSchemaMark);
  return [...new Map(marks.map((mark) => [mark.node, mark])).values()];
}

/** The type that the model sends for a parameter: its own, or the input of the schema that it comes from. */
export function sentTypeOf(checker: ts.TypeChecker, type: ts.Type, origins: TypeSyntax[]): ts.Type {
  const [mark] = origins.flatMap(marksOf);
  const input = mark && sideOf(checker, mark.schema, "input");
  return input && !isAnyOrUnknown(input) ? input : type;
}

/** The variable that a node names, and the properties that it then reads, as in `typeof schemas.pay`. */
export function pathOf(node: ts.Node): { root: ts.Identifier; keys: string[] } | undefined {
  const below = (holder: ts.Node, key: string) => {
    const path = pathOf(holder);
    return path && { ...path, keys: [...path.keys, key] };
  };
  if (ts.isIdentifier(node)) return { root: node, keys: [] };
  if (ts.isTypeQueryNode(node)) return pathOf(node.exprName);
  if (ts.isParenthesizedTypeNode(node)) return pathOf(node.type);
  if (ts.isQualifiedName(node)) return below(node.left, node.right.text);
  if (ts.isPropertyAccessExpression(node)) return below(node.expression, node.name.text);
  if (!ts.isIndexedAccessTypeNode(node) || !ts.isLiteralTypeNode(node.indexType)) return undefined;
  const { literal } = node.indexType;
  return ts.isStringLiteral(literal) ? below(node.objectType, literal.text) : undefined;
}
