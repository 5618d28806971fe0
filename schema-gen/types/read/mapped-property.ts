import { ts } from "../../compiler.js";

/** The checker's private links from a property that a mapped type made. */
type Mapped = { links?: { mappedType?: ts.Type; syntheticOrigin?: ts.Symbol } };

/** Whether a mapped type made a property. Its declarations are then those of the property that it came from. */
export function isMapped(property: ts.Symbol): boolean {
  return (property as Mapped).links?.mappedType !== undefined;
}

/** The mapped type that made a property, and the property that it was made from. */
function mappingOf(property: ts.Symbol): {
  mapped: ts.MappedTypeNode | undefined;
  source: ts.Symbol | undefined;
} {
  const { mappedType, syntheticOrigin } = (property as Mapped).links ?? {};
  return {
    mapped: mappedType?.getSymbol()?.declarations?.find(ts.isMappedTypeNode),
    source: syntheticOrigin,
  };
}

/** Whether a mapped type with `?` made a property, or the one that it came from. */
export function isPartial(property: ts.Symbol): boolean {
  const { mapped, source } = mappingOf(property);
  const modifier = mapped?.questionToken;
  if (modifier) return modifier.kind !== ts.SyntaxKind.MinusToken;
  return source !== undefined && isPartial(source);
}

/** Whether each mapped type that made a property took its type from `T[K]`, so that its declaration still applies. */
export function isCarriedOver(property: ts.Symbol): boolean {
  const { mapped, source } = mappingOf(property);
  if (!mapped) return true;
  const looksUp = (node: ts.Node): boolean =>
    (ts.isIndexedAccessTypeNode(node) && node.indexType.getText() === mapped.typeParameter.name.text) ||
    (ts.forEachChild(node, looksUp) ?? false);
  return mapped.type !== undefined && looksUp(mapped.type) && (!source || isCarriedOver(source));
}
