// Given the origins of a type, these functions find the origins of its properties, elements, keys and type arguments.
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { docsOf, lenient } from "../docs/doc.js";
import { parametersOf } from "../docs/signature-docs.js";
import { keyBeforeMapping, literalOf, membersOf } from "../type-facts.js";
import {
  basesOf,
  bind,
  bounded,
  intersect,
  isRest,
  NO_SCOPE,
  OPAQUE,
  withDocs,
  type Leaf,
  type TypeSyntax,
} from "./origin.js";
import type { TraceContext } from "./trace-context.js";

/** Maps each leaf of each origin with `from`. Returns `undefined` if `from` finds nothing in any leaf. */
export function project(
  origins: TypeSyntax[],
  from: (leaf: Leaf) => TypeSyntax[] | undefined,
): TypeSyntax[] | undefined {
  return projectWhole(origins, ({ leaves }) => {
    const parts = leaves.map(from).filter((part) => part !== undefined);
    return parts.length > 0 ? intersect(parts) : undefined;
  });
}

/** Like `project`, but maps whole origins. Where `from` finds nothing, lost constraints are still passed on. */
export function projectWhole(
  origins: TypeSyntax[],
  from: (origin: TypeSyntax) => TypeSyntax[] | undefined,
): TypeSyntax[] | undefined {
  const found = origins
    .map((origin) => from(origin) ?? (origin.lost && [{ leaves: [], docs: [], lost: origin.lost }]))
    .filter((each) => each !== undefined);
  return found.length > 0 ? bounded(found.flat()) : undefined;
}

/** The origins of a property's type, with its comment. `key` is its name before a mapped type renamed it. */
export function propertyOrigins(
  tracer: TraceContext,
  origins: TypeSyntax[],
  name: string,
  key = name,
): TypeSyntax[] | undefined {
  return project(origins, (leaf) => {
    const byScope = cached(tracedProperties, tracer, () => new WeakMap());
    const byNode = cached(byScope, leaf.scope, () => new Map());
    const byName = cached(byNode, leaf.node, () => new Map());
    return cached(byName, `${name}\0${key}`, () => ({ found: propertyOfLeaf(tracer, leaf, name, key) }))
      .found;
  });
}

/** An ORM's row type is a mapped type over conditional ones. Tracing it again for each tool would take most of a run. */
const tracedProperties = new WeakMap<
  TraceContext,
  WeakMap<Leaf["scope"], Map<ts.Node, Map<string, { found: TypeSyntax[] | undefined }>>>
>();

function propertyOfLeaf(
  tracer: TraceContext,
  leaf: Leaf,
  name: string,
  key: string,
): TypeSyntax[] | undefined {
  const { node, scope } = leaf;
  if (ts.isMappedTypeNode(node)) {
    const wanted = tracer.checker.getStringLiteralType(node.nameType ? key : name);
    const admits = (type: ts.Type) => {
      const literal = literalOf(type);
      return literal === undefined || String(literal) === wanted.value;
    };
    const keys = tracer.trace(node.typeParameter.constraint, scope);
    if (!keys.some(({ type }) => !type || membersOf(type).some(admits))) return undefined;
    return mappedValue(tracer, node, leaf, [{ leaves: [], docs: [], type: wanted }]);
  }
  const declaration = symbolOf(tracer, leaf)?.members?.get(
    ts.escapeLeadingUnderscores(name),
  )?.valueDeclaration;
  if (declaration) return tracer.traceDocumented(declaration, scope);
  return propertyOrigins(tracer, inherited(tracer, leaf), name, key);
}

/** The origins of an index signature's keys or values. `key` tells several signatures apart. */
export function signatureOrigins(
  tracer: TraceContext,
  origins: TypeSyntax[],
  key: ts.Type,
  side: "key" | "value",
): TypeSyntax[] | undefined {
  const covers = (keys: TypeSyntax[]) => keys.some(({ type }) => !type || membersOf(type).includes(key));
  return project(origins, (leaf) => {
    const { node, scope } = leaf;
    if (ts.isMappedTypeNode(node)) {
      const keys = tracer.trace(node.typeParameter.constraint, scope);
      if (!covers(keys)) return undefined;
      return side === "key" ? keys : mappedValue(tracer, node, leaf, [{ leaves: [], docs: [], type: key }]);
    }
    for (const signature of indexSignatures(tracer, leaf)) {
      const keys = tracer.trace(signature.parameters[0]?.type, scope);
      if (!covers(keys)) continue;
      return side === "key" ? keys : withDocs(docsOf(signature), tracer.trace(signature.type, scope));
    }
    return signatureOrigins(tracer, inherited(tracer, leaf), key, side);
  });
}

/** The origins of a tuple's element at `index`, or without one, of any element of an array or a tuple. */
export function elementOrigins(
  tracer: TraceContext,
  origins: TypeSyntax[],
  index?: number,
): TypeSyntax[] | undefined {
  return project(origins, (leaf) => {
    const { node, scope } = leaf;
    if (ts.isArrayTypeNode(node)) return tracer.trace(node.elementType, scope);
    if (ts.isJSDocVariadicType(node)) return tracer.trace(node.type, scope);
    if (ts.isMappedTypeNode(node)) {
      const { checker } = tracer;
      const type = index === undefined ? checker.getNumberType() : checker.getNumberLiteralType(index);
      return mappedValue(tracer, node, leaf, [{ leaves: [], docs: [], type }]);
    }
    const slots = slotsOf(tracer, leaf);
    if (slots) return index === undefined ? slots.flat() : slots[Math.min(index, slots.length - 1)];
    if (ts.isInterfaceDeclaration(node) && /^(?:Readonly)?Array$/.test(node.name.text)) {
      return [...scope.values()][0]?.();
    }
    return elementOrigins(tracer, inherited(tracer, leaf), index);
  });
}

/** The origins of a type argument, such as the `V` of `Map<K, V>`, of an interface whose name is `accepted`. */
export function argumentOrigins(
  origins: TypeSyntax[],
  accepted: (name: string) => boolean,
  index: number,
): TypeSyntax[] | undefined {
  return project(origins, ({ node, scope }) => {
    const named =
      (ts.isInterfaceDeclaration(node) || ts.isClassLike(node)) && accepted(node.name?.text ?? "");
    return named ? [...scope.values()][index]?.() : undefined;
  });
}

/** The origins of `keyof T`, in the order of the source. */
export function keyOrigins(tracer: TraceContext, origins: TypeSyntax[]): TypeSyntax[] {
  if (origins.some(({ leaves }) => leaves.length === 0)) return OPAQUE;
  const keys = origins.flatMap(({ leaves }) => leaves.flatMap((leaf) => keysOfLeaf(tracer, leaf)));
  const seen = new Set<ts.Type | undefined>();
  return keys.filter(({ type }) => !seen.has(type) && seen.add(type));
}

/** The origins of every value of an object, named or not, or `undefined` if its keys are not known. */
export function valueOrigins(tracer: TraceContext, origins: TypeSyntax[]): TypeSyntax[] | undefined {
  const keys = keyOrigins(tracer, origins);
  return keys.some(({ type }) => type) ? indexedOrigins(tracer, origins, keys) : undefined;
}

/** The origins of `T[K]`. */
export function indexedOrigins(
  tracer: TraceContext,
  objects: TypeSyntax[],
  keys: TypeSyntax[],
): TypeSyntax[] {
  return keys.flatMap(({ type }) =>
    (type ? membersOf(type) : [])
      .flatMap((key) => {
        const literal = literalOf(key);
        const numeric = key.flags & ts.TypeFlags.NumberLike || /^\d+$/.test(String(literal));
        const at = literal === undefined ? undefined : Number(literal);
        return (
          (literal === undefined ? undefined : namedOrigins(tracer, objects, String(literal))) ??
          (numeric ? elementOrigins(tracer, objects, at) : undefined) ??
          signatureOrigins(tracer, objects, tracer.checker.getBaseTypeOfLiteralType(key), "value") ??
          OPAQUE
        );
      })
      .concat(type ? [] : OPAQUE),
  );
}

/** The origins of a property, including one that only the checker knows: static, computed, renamed or in a namespace. */
function namedOrigins(tracer: TraceContext, objects: TypeSyntax[], name: string): TypeSyntax[] | undefined {
  return projectWhole(objects, (object) => {
    const property = object.type?.getProperty(name);
    const written = propertyOrigins(tracer, [object], name, property && keyBeforeMapping(property));
    const declaration = property?.valueDeclaration;
    return (
      written ?? (declaration && tracer.traceDocumented(declaration, object.leaves[0]?.scope ?? NO_SCOPE))
    );
  });
}

/** The leaves of the types that a class or interface extends. */
export function inherited(tracer: TraceContext, leaf: Leaf): TypeSyntax[] {
  if (!ts.isInterfaceDeclaration(leaf.node) && !ts.isClassLike(leaf.node)) return [];
  const bases = (symbolOf(tracer, leaf)?.declarations ?? []).flatMap(basesOf);
  // The checker gives a type that extends itself no base types.
  const declared = tracer.checker.getTypeAtLocation(leaf.node);
  if (bases.length === 0 || !declared.getBaseTypes()?.length) return [];
  return intersect(bases.map((base) => tracer.trace(base, leaf.scope)));
}

function keysOfLeaf(tracer: TraceContext, leaf: Leaf): TypeSyntax[] {
  const { node, scope } = leaf;
  if (ts.isMappedTypeNode(node)) {
    return node.nameType ? OPAQUE : tracer.trace(node.typeParameter.constraint, scope);
  }
  const members = symbolOf(tracer, leaf)?.members;
  if (!members) return OPAQUE;
  const named = [...members.values()].filter((member) => member.flags & ts.SymbolFlags.ClassMember);
  return [
    ...keyOrigins(tracer, inherited(tracer, leaf)),
    ...named.map(({ name }) => ({ leaves: [], docs: [], type: tracer.checker.getStringLiteralType(name) })),
    ...indexSignatures(tracer, leaf).flatMap(({ parameters }) => tracer.trace(parameters[0]?.type, scope)),
  ];
}

function mappedValue(
  tracer: TraceContext,
  node: ts.MappedTypeNode,
  { scope }: Leaf,
  key: TypeSyntax[],
): TypeSyntax[] {
  const parameter = tracer.checker.getSymbolAtLocation(node.typeParameter.name);
  const origins = tracer.trace(node.type, bind(scope, parameter, key));
  return origins.map((origin) => ({ ...origin, docs: origin.docs.flatMap(softenProperty) }));
}

/** Makes a property's tags lenient, since a mapped type may change its type so that they no longer apply. */
function softenProperty(doc: TypeSyntax["docs"][number]) {
  return ts.isTypeElement(doc.node) || ts.isClassElement(doc.node) ? lenient([doc]) : [doc];
}

/** The elements of a tuple, an array literal or a parameter list. A rest element is one slot. */
function slotsOf(tracer: TraceContext, { node, scope }: Leaf): TypeSyntax[][] | undefined {
  const spread = (origins: TypeSyntax[]): TypeSyntax[][] => {
    const [leaf, ...others] = origins.flatMap(({ leaves }) => leaves);
    const slots = leaf && others.length === 0 ? slotsOf(tracer, leaf) : undefined;
    return slots ?? [elementOrigins(tracer, origins) ?? OPAQUE];
  };
  if (ts.isFunctionLike(node)) {
    return parametersOf(node).flatMap((parameter) => {
      const origins = tracer.traceDeclared(parameter, scope);
      return parameter.dotDotDotToken ? spread(origins) : [withDocs(docsOf(parameter), origins)];
    });
  }
  if (!ts.isTupleTypeNode(node) && !ts.isArrayLiteralExpression(node)) return undefined;
  return [...node.elements].flatMap((element) => {
    if (ts.isSpreadElement(element)) return spread(tracer.trace(element.expression, scope));
    return isRest(element) ? spread(tracer.trace(element.type, scope)) : [tracer.trace(element, scope)];
  });
}

function symbolOf({ checker }: TraceContext, { node }: Leaf): ts.Symbol | undefined {
  const hasMembers =
    ts.isInterfaceDeclaration(node) ||
    ts.isClassLike(node) ||
    ts.isTypeLiteralNode(node) ||
    ts.isObjectLiteralExpression(node);
  return hasMembers ? checker.getTypeAtLocation(node).getSymbol() : undefined;
}

function indexSignatures(tracer: TraceContext, leaf: Leaf): ts.IndexSignatureDeclaration[] {
  const index = symbolOf(tracer, leaf)?.members?.get(ts.InternalSymbolName.Index);
  return index?.declarations?.filter(ts.isIndexSignatureDeclaration) ?? [];
}
