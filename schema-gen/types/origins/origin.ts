// The checker resolves a type but forgets how it was written: `Int` is just `number`, and the members of a union
// lose their order. A `TypeSyntax`, or origin, records that, so that doc tags and order can be recovered. Origins
// never decide what type a value has.
import { ts } from "../../compiler.js";
import { constrains, type Doc } from "../docs/doc.js";

/** Maps each type parameter in scope to the origins of its argument. They are traced lazily, as they may be recursive. */
export type Scope = ReadonlyMap<ts.Symbol, () => TypeSyntax[]>;

/** The syntax that is left once aliases are resolved: a keyword, an array, an object type or an interface. */
export interface Leaf {
  readonly node: ts.Node;
  readonly scope: Scope;
  /** The resolved type. It is only known if the syntax that led here has no type parameter. */
  readonly type?: ts.Type | undefined;
}

/** One way in which a type was written. A union has several. */
export interface TypeSyntax {
  /** Several for an intersection, and none where the syntax could not be followed. */
  readonly leaves: readonly Leaf[];
  /** The doc comments of the aliases and properties that led here, outermost first. */
  readonly docs: readonly Doc[];
  readonly type?: ts.Type | undefined;
  /** True if this is one branch of a conditional type whose outcome is not known. */
  readonly guessed?: boolean;
  /** A comment with constraints that was lost in syntax which could not be followed. */
  readonly lost?: Doc | undefined;
}

/** Unions multiply in intersections and conditional types. Past this many members, their syntax is given up. */
const MAX_WIDTH = 2000;

/** The scope outside any generic type. */
export const NO_SCOPE: Scope = new Map();

/** The origins of a type whose syntax is unknown. */
export const OPAQUE: TypeSyntax[] = [{ leaves: [], docs: [] }];

/** Whether an origin has neither syntax nor a resolved type. */
export function isUntraced({ leaves, type }: TypeSyntax): boolean {
  return leaves.length === 0 && !type;
}

/** The first comment with constraints that any of `origins` has lost. */
export function lostAmong(origins: readonly TypeSyntax[]): Doc | undefined {
  return origins.find((origin) => origin.lost)?.lost;
}

/** `origins`, with `docs` added as their outermost comments. */
export function withDocs(docs: readonly Doc[], origins: TypeSyntax[]): TypeSyntax[] {
  if (docs.length === 0) return origins;
  return origins.map((origin) => ({ ...origin, docs: [...docs, ...origin.docs] }));
}

/** A copy of `scope` in which `parameter` stands for `origins`. */
export function bind(scope: Scope, parameter: ts.Symbol | undefined, origins: TypeSyntax[]): Scope {
  return parameter ? new Map(scope).set(parameter, () => origins) : scope;
}

/** The origins of an intersection: one for each way of picking a member from every part. */
export function intersect(parts: TypeSyntax[][]): TypeSyntax[] {
  const width = parts.reduce((product, { length }) => product * length, 1);
  if (parts.length > 1 && width > MAX_WIDTH) return givenUp(parts.flat());
  return parts.reduce((lefts, rights) =>
    lefts.flatMap((left) =>
      rights.map((right) => ({
        leaves: [...left.leaves, ...right.leaves],
        docs: [...left.docs, ...right.docs],
        type: left.type === right.type ? left.type : undefined,
        guessed: left.guessed === true || right.guessed === true,
        lost: left.lost ?? right.lost,
      })),
    ),
  );
}

/** `origins`, unless they are too many to follow. A list that is written out is never too long. */
export function bounded(origins: TypeSyntax[]): TypeSyntax[] {
  if (origins.length <= MAX_WIDTH) return origins;
  const nodes = new Set(origins.map(({ leaves, type }) => leaves[0]?.node ?? type));
  return origins.length - nodes.size > MAX_WIDTH ? givenUp(origins) : origins;
}

function givenUp(origins: readonly TypeSyntax[]): TypeSyntax[] {
  const lost = lostAmong(origins) ?? origins.find(({ docs }) => docs.some(constrains))?.docs.find(constrains);
  return [{ leaves: [], docs: [], lost }];
}

/** The longest common prefix of `lists`. */
export function sharedDocs(lists: readonly (readonly Doc[])[]): readonly Doc[] {
  const [first = [], ...others] = lists;
  const end = first.findIndex((doc, index) => others.some((docs) => docs[index]?.node !== doc.node));
  return end < 0 ? first : first.slice(0, end);
}

/** The name in a reference to a type, if `node` is one. */
export function referenceName(node: ts.Node): ts.Node | undefined {
  if (ts.isTypeReferenceNode(node)) return node.typeName;
  if (ts.isExpressionWithTypeArguments(node)) return node.expression;
  return ts.isImportTypeNode(node) && !node.isTypeOf ? node.qualifier : undefined;
}

/** Whether an element of a tuple type is spread, with a name or without. */
export function isRest(element: ts.Node): element is ts.RestTypeNode | ts.NamedTupleMember {
  return (
    ts.isRestTypeNode(element) || (ts.isNamedTupleMember(element) && element.dotDotDotToken !== undefined)
  );
}

/** The types that a class or interface extends. */
export function basesOf(node: ts.Node): ts.ExpressionWithTypeArguments[] {
  if (!ts.isClassLike(node) && !ts.isInterfaceDeclaration(node)) return [];
  const clauses = [...(node.heritageClauses ?? [])];
  return clauses.filter(({ token }) => token === ts.SyntaxKind.ExtendsKeyword).flatMap(({ types }) => types);
}
