import { ts } from "../../compiler.js";
import { docsOf, type Doc } from "./doc.js";

/** The declarations that a member takes its comment from: the target of its `@inheritDoc`, or those it overrides. */
export function documentedBy(
  member: ts.Declaration,
  doc: Doc | undefined,
  checker: ts.TypeChecker,
): ts.Declaration[] {
  const target = doc?.inherits ? namedTarget(doc.inherits, member, checker) : [];
  return (target.length > 0 ? target : overridden(member, checker)).filter((each) => each !== member);
}

/** The members of base classes and implemented interfaces that have the same name as `member`. */
export function overridden(member: ts.Declaration, checker: ts.TypeChecker): ts.Declaration[] {
  const name = ts.getNameOfDeclaration(member);
  const key = name && checker.getSymbolAtLocation(name)?.name;
  if (key === undefined) return [];
  const seen = new Set<ts.Node>();
  const above = (owner: ts.Node): ts.Declaration[] => {
    if (!(ts.isClassLike(owner) || ts.isInterfaceDeclaration(owner)) || seen.has(owner)) return [];
    seen.add(owner);
    const written = [...(owner.heritageClauses ?? [])].flatMap((clause) => clause.types);
    const bases = [...written, ...ts.getJSDocImplementsTags(owner).map((tag) => tag.class)];
    return bases.flatMap((base) => {
      const type = checker.getTypeAtLocation(base);
      // A base class may implement an interface without declaring the member itself.
      return [
        ...(type.getProperty(key)?.declarations ?? []),
        ...(type.getSymbol()?.declarations ?? []).flatMap(above),
      ];
    });
  };
  return [...new Set(above(member.parent))];
}

/** The description that a property without one takes from the property that it overrides or implements. */
export function inheritedDescription(property: ts.Declaration, checker: ts.TypeChecker): Doc[] {
  const [own] = docsOf(property);
  if (own?.inherits === undefined && (own?.description || !ts.isClassLike(property.parent))) return [];
  const inherited = documentedBy(property, own, checker)
    .flatMap(docsOf)
    .find((doc) => doc.description);
  if (!inherited) return [];
  // Tags are only inherited with `@inheritDoc`.
  return [
    { ...inherited, misplaced: [], lenient: true, tags: own?.inherits === undefined ? [] : inherited.tags },
  ];
}

/** Resolves `name`, `Type.member` or `Type#member`. */
function namedTarget(reference: string, location: ts.Node, checker: ts.TypeChecker): ts.Declaration[] {
  const [name = "", member] = reference.split(/[.#]/);
  const found = checker.resolveName(name, location, ts.SymbolFlags.Type | ts.SymbolFlags.Value, false);
  const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
  const target = symbol && member ? checker.getDeclaredTypeOfSymbol(symbol).getProperty(member) : symbol;
  return (target?.declarations ?? []).filter(
    (each) => !ts.isClassLike(each) && !ts.isInterfaceDeclaration(each),
  );
}
