// A value may be an instance of a class that its declared type does not name: a subclass, or an entity behind an
// interface or `unknown`. What that class hides must not leave either.
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { importedClasses } from "../../project/used-files.js";
import { resolvedDecorators } from "../decorators.js";
import { baseTypes, implementedTypes, mappedSource } from "../derived-types.js";
import { classReference, type ClassReference } from "../dto/class-reference.js";
import { loads } from "../dto/import-cycle.js";
import { hiddenMembers } from "../hidden/members.js";
import { hasObjectFlag, isAnyOrUnknown, isDependency } from "../type-facts.js";

/** Decorators of classes that hold no data. Their private members would only make the generated file longer. */
const SERVICE = /^(?:toolbox|Injectable|Controller|Resolver|Module)$/;

const hidingByFile = new WeakMap<ts.TypeChecker, Map<ts.SourceFile, ts.Type[]>>();

/** The classes that the plan of one tool may refer to. */
export class ResultClasses {
  /** Those that it does, in the order of their indexes. */
  readonly references: ClassReference[] = [];
  private readonly indexes = new Map<ts.Symbol, number>();

  /** `site` is where the tool's schemas are linked. */
  constructor(
    private readonly program: ts.Program,
    private readonly site: ts.Node,
  ) {}

  /** The index of a class, if generated code can refer to it. With `ifLoaded`, that must not load another module. */
  indexOf(symbol: ts.Symbol | undefined, { ifLoaded }: { ifLoaded: boolean }): number | undefined {
    const home = symbol?.declarations?.find(ts.isClassLike)?.getSourceFile();
    if (!symbol || !home || isDependency(home)) return undefined;
    if (this.indexes.has(symbol)) return this.indexes.get(symbol);
    const source = this.site.getSourceFile();
    if (ifLoaded && home !== source && !loads(this.program.getTypeChecker(), source, home)) return undefined;
    const reference = classReference(this.program, symbol, this.site);
    if (!reference || reference.isLazy) return undefined;
    return cached(this.indexes, symbol, () => this.references.push(reference) - 1);
  }

  /** The other classes whose instances fit `type`, and that hide one of `names`, or anything if those are not given. */
  hiding(type: ts.Type, names?: readonly string[]): ts.Type[] {
    return hidingClasses(this.program.getTypeChecker(), this.site.getSourceFile(), type, names);
  }
}

/** Searches `file` and the source files that it imports, directly or not. Other files must not affect its schemas. */
export function hidingClasses(
  checker: ts.TypeChecker,
  file: ts.SourceFile,
  type: ts.Type,
  names?: readonly string[],
): ts.Type[] {
  if (hasObjectFlag(type, ts.ObjectFlags.ObjectLiteral)) return [];
  const all = cached(
    cached(hidingByFile, checker, () => new Map()),
    file,
    () =>
      importedClasses(checker, file)
        .filter(
          (node) => node.name && !resolvedDecorators(node, checker).some(({ name }) => SERVICE.test(name)),
        )
        .map((node) => checker.getTypeAtLocation(node))
        .filter(
          (each) => hiddenMembers(checker, each).members.size > 0 || hiddenMembers(checker, each).closed,
        ),
  );
  // A type cannot list what its values keep private, and what it lists by name it has picked.
  const hidesListed = (each: ts.Type, name: string): boolean =>
    !["non-public", "unselected", undefined].includes(hiddenMembers(checker, each).members.get(name)?.reason);
  return all.filter(
    (each) => (!names || names.some((name) => hidesListed(each, name))) && mayBeInstance(checker, type, each),
  );
}

/** Whether a type says nothing about the members of its values. */
export function isUntyped(type: ts.Type): boolean {
  return isAnyOrUnknown(type) || (type.flags & ts.TypeFlags.NonPrimitive) !== 0;
}

function mayBeInstance(checker: ts.TypeChecker, declared: ts.Type, candidate: ts.Type): boolean {
  if (isUntyped(declared)) return true;
  const own = (mappedSource(declared) ?? declared).getSymbol();
  if (own === candidate.getSymbol()) return false;
  // A generic class is not assignable to a type with concrete arguments, so its heritage is checked as well.
  const derives = (type: ts.Type): boolean =>
    type.getSymbol() === own || [...baseTypes(type), ...implementedTypes(checker, type)].some(derives);
  return (own !== undefined && derives(candidate)) || checker.isTypeAssignableTo(candidate, declared);
}
