// Prisma's input types reach every model through its relations, so the type of one `update` describes the whole
// database. The names here are those that Prisma's generator gives its types.
import { ts } from "../../compiler.js";
import { isPrismaClient } from "../dependencies.js";
import { itemOf } from "../type-facts.js";
import { builtinName } from "./builtin.js";
import type { Place } from "./read-context.js";

/** How many relations deep a schema goes: a post has its author, but the author has no posts. */
export const MAX_RELATION_DEPTH = 1;

/** Why a relation is left out. */
export const TOO_DEEP = "is a relation of a related record";

const RELATION =
  /(?:RelationFilter|RelationAggregateInput|OrderByWithRelation\w*Input|Nested(?:One|Many)Without\w+Input|Without\w+NestedInput)$/;

/** Whether a place is inside one of Prisma's types. */
export function isInPrisma({ relationDepth }: Place): boolean {
  return relationDepth !== undefined;
}

/** The place of what is inside `declaration`, a type or a property, which may be Prisma's and may be a relation. */
export function entering(place: Place, declaration: ts.Node | undefined): Place {
  if (!declaration || !isPrismaClient(declaration.getSourceFile())) return place;
  return { ...place, relationDepth: (place.relationDepth ?? 0) + Number(refersTo(declaration, RELATION)) };
}

function refersTo(declaration: ts.Node | undefined, name: RegExp): boolean {
  const search = (node: ts.Node): boolean =>
    (ts.isIdentifier(node) && name.test(node.text)) || (ts.forEachChild(node, search) ?? false);
  return (
    !!declaration && ts.isPropertySignature(declaration) && !!declaration.type && search(declaration.type)
  );
}

/** Whether the optional property at `place` is a relation past the limit. */
export function isTooDeep(place: Place): boolean {
  return (place.relationDepth ?? 0) > MAX_RELATION_DEPTH && refersTo(place.declaration, RELATION);
}

/**
 * Whether the optional property at `place` is left out of a related record for its size. Such a record is picked by its
 * unique key alone, and not by what a JSON column holds. A required relation past the limit is connected, not created.
 */
export function isSpare(place: Place): boolean {
  const { relationDepth = 0, declaration, path } = place;
  if (relationDepth === 0) return false;
  const owner = ts.findAncestor(declaration, ts.isTypeAliasDeclaration)?.name.text ?? "";
  if (owner.endsWith("WhereUniqueInput") || refersTo(declaration, /^Json\w*Filter$/)) return true;
  return relationDepth > MAX_RELATION_DEPTH && RELATION.test(owner) && !path.endsWith(".connect");
}

/** The alias of a type such as `StringFilter<"User">`. Without references to columns, it is the same for each model. */
export function fieldFilter({ aliasSymbol }: ts.Type): ts.Symbol | undefined {
  const alias = aliasSymbol?.declarations?.find(ts.isTypeAliasDeclaration);
  const isFilter = alias?.typeParameters?.[0]?.name.text === "$PrismaModel";
  return isFilter ||
    (alias?.name.text.endsWith("FieldUpdateOperationsInput") && isPrismaClient(alias.getSourceFile()))
    ? aliasSymbol
    : undefined;
}

/**
 * The members of a union that are offered. A reference to a column is not, and neither is the query that may stand for
 * `true` in an `include`. A `Date` takes the place of a string, which Prisma would refuse in most forms.
 */
export function usableMembers(checker: ts.TypeChecker, members: ts.Type[]): ts.Type[] {
  const hasDate = members.some((member) => builtinName(checker, itemOf(checker, member)) === "Date");
  const hasBoolean = members.some(({ flags }) => flags & ts.TypeFlags.BooleanLiteral);
  return members.filter(
    (member) =>
      !(member.getProperty("modelName") && member.getProperty("isList")) &&
      !(hasDate && itemOf(checker, member).flags & ts.TypeFlags.String) &&
      !(hasBoolean && member.aliasSymbol?.name.endsWith("Args")),
  );
}
