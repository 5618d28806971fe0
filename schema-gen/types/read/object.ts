import { ts } from "../../compiler.js";
import type { TypeSyntax } from "../origins/origin.js";
import { CustomType, objectOf, type SchemaNode } from "../schema/model.js";
import { hasObjectFlag, isCallable, partsOf } from "../type-facts.js";
import { withSignatures } from "./index-signatures.js";
import { readInputProperties } from "./input-properties.js";
import { isLibraryType } from "./library-types.js";
import { isMapped } from "./mapped-property.js";
import { entering } from "./prisma.js";
import { namedProperties } from "./properties.js";
import type { Place, ReadContext } from "./read-context.js";
import { unsendable, type Refusal } from "./refusals.js";

/**
 * Reads an object type that a model is to send. `dataProperties` is given for a class that is built as a real
 * instance: only those are read, and the class may have methods and private members.
 */
export function readObject(
  context: ReadContext,
  type: ts.Type,
  origin: TypeSyntax,
  place: Place,
  dataProperties?: ts.Symbol[],
): SchemaNode {
  const { checker } = context;
  const refusal = dataProperties ? undefined : whyNotData(checker, type);
  if (refusal) return context.refuse(place, ...refusal);
  const loose = looseForm(checker, type);
  if (loose) return loose;

  const named = dataProperties ?? namedProperties(context, type, origin);
  const entered = entering(place, type.aliasSymbol?.declarations?.[0]);
  const inside = isLibraryType(context.tracer, type) ? { ...entered, inLibrary: true } : entered;
  const properties = readInputProperties(context, type, named, origin, inside, dataProperties !== undefined);
  return withSignatures(context, type, origin, inside, properties);
}

/** Whether a type is `{}`, which any value but `null` fits. An empty interface is treated as an empty object instead. */
export function isBraces(checker: ts.TypeChecker, type: ts.Type): boolean {
  if (!hasObjectFlag(type, ts.ObjectFlags.Anonymous) || hasObjectFlag(type, ts.ObjectFlags.Mapped))
    return false;
  return (
    type.getProperties().length === 0 && checker.getIndexInfosOfType(type).length === 0 && !isCallable(type)
  );
}

/** The model of `object`, `{}` or `Object`, which allow any properties. */
function looseForm(checker: ts.TypeChecker, type: ts.Type): SchemaNode | undefined {
  const structured = [{ type: "object" }, { type: "array", items: {} }];
  if (partsOf(type).every(({ flags }) => flags & ts.TypeFlags.NonPrimitive)) {
    return new CustomType(() => ({ anyOf: structured }));
  }
  if (!isBraces(checker, type) && !isGlobalObject(checker, type)) return undefined;
  if (type.getSymbol()?.declarations?.some(ts.isObjectLiteralExpression)) return objectOf([], true);
  return new CustomType(() => ({ anyOf: [...structured, { type: ["string", "number", "boolean"] }] }));
}

function isGlobalObject(checker: ts.TypeChecker, { symbol }: ts.Type): boolean {
  return (
    symbol?.name === "Object" &&
    checker.resolveName("Object", undefined, ts.SymbolFlags.Type, false) === symbol
  );
}

/** The refusal for a type with methods, accessors or private state, which plain JSON data cannot provide. */
function whyNotData(checker: ts.TypeChecker, type: ts.Type): Refusal | undefined {
  if (isGlobalObject(checker, type)) return undefined;
  const name = type.getSymbol()?.name;
  if (name === "Function" && type.getProperty("apply")) return unsendable("a function");
  const then = type.getProperty("then");
  if (then && isCallable(checker.getTypeOfSymbol(then))) return unsendable("a promise");
  const isPlatformClass = (node: ts.Node) =>
    ts.isVariableDeclaration(node) &&
    node.getSourceFile().isDeclarationFile &&
    !ts.isExternalModule(node.getSourceFile());
  const remedy =
    "Take its data as a plain object, or an id, and build or look up the instance in the method. If the caller supplies it, write its type as `Injected<…>`.";
  for (const property of type.getProperties()) {
    const [node] = property.declarations ?? [];
    if (!node || (isMapped(property) && !(property.escapedName as string).startsWith("__@"))) continue;
    const label = ts.getNameOfDeclaration(node)?.getText() ?? property.name;
    const isHidden = ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier;
    const isMethod = ts.isMethodDeclaration(node) || ts.isMethodSignature(node);
    const trait =
      (isMethod && "methods") ||
      (ts.isAccessor(node) && ts.isClassLike(node.parent) && "accessors") ||
      ((isHidden || label.startsWith("#")) && "private members");
    if (!trait) continue;
    const kind = ts.isClassLike(node.parent) || ts.isParameter(node) ? "class" : "type";
    return [
      `is \`${checker.typeToString(type)}\`, a ${kind} with ${trait} (\`${label}\`), which a model cannot send`,
      remedy,
      "unsendable",
    ];
  }
  const isBuiltIn = (each: ts.Type): boolean =>
    each.getSymbol()?.declarations?.some(isPlatformClass) === true ||
    (each.getBaseTypes() ?? []).some(isBuiltIn);
  if (!isBuiltIn(type)) return undefined;
  return [
    `is \`${name}\`, a built-in class or a subclass of one, which a model cannot send`,
    remedy,
    "unsendable",
  ];
}
