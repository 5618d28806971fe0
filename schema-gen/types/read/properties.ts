import { ts } from "../../compiler.js";
import { derivesFromInjected, MISPLACED_INJECTED } from "../caller/injected.js";
import { defaultDoc, docsOf, lenient, type Doc } from "../docs/doc.js";
import { inheritedDescription } from "../docs/inherited.js";
import { writtenType } from "../docs/jsdoc-types.js";
import { literalValue } from "../docs/literal-value.js";
import { apiPropertyDocs } from "../dto/api-property.js";
import { isUntraced, NO_SCOPE, OPAQUE, withDocs, type TypeSyntax } from "../origins/origin.js";
import { keyOrigins, propertyOrigins } from "../origins/projections.js";
import { sortProperties } from "../origins/stable-order.js";
import { findUnresolved } from "../origins/unresolved.js";
import { documented, type SchemaNode } from "../schema/model.js";
import { admitsUndefined, hasSymbolKey, keyBeforeMapping, literalOf, membersOf } from "../type-facts.js";
import { isCarriedOver, isMapped, isPartial } from "./mapped-property.js";
import { entering } from "./prisma.js";
import type { Place, ReadContext } from "./read-context.js";
import { unresolved } from "./refusals.js";
import { TYPIA_TAG, typiaDefault } from "./typia-tags.js";

/** The properties of an object type that have a name, in the order of the source. */
export function namedProperties(context: ReadContext, type: ts.Type, origin: TypeSyntax): ts.Symbol[] {
  const written = () =>
    keyOrigins(context.tracer, [origin])
      .flatMap(({ type: key }) => (key ? membersOf(key) : []))
      .map((key) => String(literalOf(key)));
  return sortProperties(type, written).filter(
    (property) => !hasSymbolKey(property) && property.name !== TYPIA_TAG,
  );
}

/** Whether a property may be absent. JSON has no `undefined`, so leaving it out is how to send that. */
export function isOptional(property: ts.Symbol, type: ts.Type): boolean {
  return (property.flags & ts.SymbolFlags.Optional) !== 0 || admitsUndefined(type);
}

/** Whether a class gives a property a value of its own. */
export function hasInitializer({ declarations = [] }: ts.Symbol): boolean {
  return declarations.some((node) => ts.isPropertyDeclaration(node) && node.initializer !== undefined);
}

/** Where a property of the object at `place` is. */
export function placeOf(property: ts.Symbol, place: Place): Place {
  const [declaration] = property.declarations ?? [];
  const declares =
    declaration && (ts.isPropertySignature(declaration) || ts.isPropertyDeclaration(declaration));
  const inferred = declares && !isMapped(property) ? !writtenType(declaration) : place.inferred === true;
  // A property of an object literal, such as a zod shape, is not computed from the enclosing types.
  const outer = declaration && ts.isObjectLiteralElement(declaration) ? [] : (place.written ?? []);
  const written = declares && declaration.type ? [...outer, declaration.type] : outer;
  return {
    ...entering(place, declaration),
    path: `${place.path}.${property.name}`,
    declaration,
    inferred,
    written,
  };
}

/** Reads one property, with its comments. `type` is its type, and `owner` the origin of its object. */
export function readProperty(
  context: ReadContext,
  property: ts.Symbol,
  type: ts.Type,
  owner: TypeSyntax,
  place: Place,
): SchemaNode {
  const { checker, tracer } = context;
  const declarations = property.declarations ?? [];
  const here = placeOf(property, place);
  const missing = declarations.map((each) => findUnresolved(writtenType(each), checker)).find(Boolean);
  if (missing) return context.refuse(here, ...unresolved(missing));
  if (!context.output && declarations.some((each) => derivesFromInjected(writtenType(each), checker))) {
    return context.refuse(here, ...MISPLACED_INJECTED);
  }

  const traced = propertyOrigins(tracer, [owner], property.name, keyBeforeMapping(property));
  const hasNoSyntax = traced?.every(isUntraced);
  // `Pick<User, "gone">` does not compile, yet the checker gives it a property of the type `unknown`.
  if (type.flags & ts.TypeFlags.Unknown && declarations.length === 0 && hasNoSyntax) {
    return context.refuse(
      here,
      "is picked from a type that has no such property",
      "Correct the name, or remove it.",
    );
  }
  const [declaration] = declarations;
  const isDeclared =
    hasNoSyntax && declaration && !traced?.some(({ lost }) => lost) && isCarriedOver(property);
  const followed = isDeclared ? undefined : traced;
  const origins = followed ?? (declaration ? tracer.traceDeclared(declaration, NO_SCOPE) : OPAQUE);
  const seen = (doc: Doc) => origins.some(({ docs }) => docs.some(({ node }) => node === doc.node));
  const unseen = declarations.flatMap(docsOf).filter((doc) => !seen(doc));
  // A mapped type that replaces the property's type, as with `boolean`, keeps its description but not its tags.
  const own = followed && isMapped(property) ? unseen.map((doc) => ({ ...doc, tags: [] })) : unseen;
  const docs = [...defaultsOf(context, property), ...(isMapped(property) ? lenient(own) : own)];
  const inherited = declaration ? inheritedDescription(declaration, checker) : [];
  const model = context.read(
    type,
    withDocs([...docs, ...inherited, ...typiaDefault(checker, type, declaration ?? place.root)], origins),
    here,
  );
  return documented(model, apiPropertyDocs(property, checker));
}

function defaultsOf({ checker }: ReadContext, property: ts.Symbol): Doc[] {
  const [node] = property.declarations ?? [];
  if (!node || !(property.flags & ts.SymbolFlags.Optional)) return [];
  // In `Partial<Settings>` an absent property means "leave it". Filling in its default would overwrite it.
  if (isPartial(property)) return [{ node: node.parent, description: "", tags: [], withoutDefault: true }];
  const initializer = ts.isPropertyDeclaration(node) && !isMapped(property) ? node.initializer : undefined;
  return initializer ? [defaultDoc(initializer, literalValue(initializer, checker))] : [];
}
