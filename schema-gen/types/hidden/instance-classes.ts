// A value may be an instance of a class that its declared type does not name: a subclass, or an entity behind an
// interface or `unknown`. What that class hides must be removed too.
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { decoratorsOf } from "../decorators.js";
import { baseTypes, implementedTypes, mappedSource } from "../derived-types.js";
import { hasObjectFlag, isAnyOrUnknown } from "../type-facts.js";

/** Gives the classes, other than its own, whose instances fit a type. */
export type InstanceClasses = (type: ts.Type) => ts.Type[];

/** Decorators of classes that hold no data. Their private members would only make the generated file longer. */
const SERVICE = /^(?:toolbox|Injectable|Controller|Resolver|Module)$/;

const cache = new WeakMap<ts.TypeChecker, Map<ts.SourceFile, InstanceClasses>>();

/** Searches `file` and the source files that it imports, directly or not. Other files must not affect its schemas. */
export function instanceClassesFor(checker: ts.TypeChecker, file: ts.SourceFile): InstanceClasses {
  const byFile = cached(cache, checker, () => new Map<ts.SourceFile, InstanceClasses>());
  return cached(byFile, file, () => {
    const classes = importedFiles(checker, file)
      .flatMap(({ statements }) => statements.filter(ts.isClassDeclaration))
      .filter((node) => node.name && !decoratorsOf(node, checker).some(({ name }) => SERVICE.test(name)))
      .map((node) => checker.getTypeAtLocation(node));
    const byType = new Map<ts.Type, ts.Type[]>();
    return (type) => cached(byType, type, () => classes.filter((each) => mayBeInstance(checker, type, each)));
  });
}

/** Whether a type says nothing about the members of its values. */
export function isUntyped(type: ts.Type): boolean {
  return isAnyOrUnknown(type) || (type.flags & ts.TypeFlags.NonPrimitive) !== 0;
}

/** The name that a class has at run time. A default export's symbol is called "default". */
export function className(type: ts.Type): string | undefined {
  return type.getSymbol()?.declarations?.find(ts.isClassLike)?.name?.text;
}

function mayBeInstance(checker: ts.TypeChecker, declared: ts.Type, candidate: ts.Type): boolean {
  if (isUntyped(declared)) return true;
  const own = mappedSource(declared) ?? declared;
  if (hasObjectFlag(declared, ts.ObjectFlags.ObjectLiteral) || className(own) === className(candidate))
    return false;
  // A generic class is not assignable to a type with concrete arguments, so its heritage is checked as well.
  const derives = (type: ts.Type): boolean =>
    type.getSymbol() === own.getSymbol() ||
    [...baseTypes(type), ...implementedTypes(checker, type)].some(derives);
  return (
    (own.getSymbol() !== undefined && derives(candidate)) || checker.isTypeAssignableTo(candidate, declared)
  );
}

function importedFiles(checker: ts.TypeChecker, root: ts.SourceFile): ts.SourceFile[] {
  const files = new Set([root]);
  for (const { statements } of files) {
    for (const node of statements) {
      const from = (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) && node.moduleSpecifier;
      if (!from || /^.toolcrib["'/]|\.tools(?:\.\w+)?.$/.test(from.getText())) continue;
      const target = checker.getSymbolAtLocation(from)?.valueDeclaration;
      if (target && ts.isSourceFile(target) && !target.isDeclarationFile) files.add(target);
    }
  }
  return [...files];
}
