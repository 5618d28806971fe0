import { dirname, posix } from "node:path";
import { ts } from "../../compiler.js";
import { wouldMakeCycle } from "./import-cycle.js";
import { packageOf } from "./packages.js";

/** How generated code names a class. Without `specifier`, it is a class of the source file, which the link passes in. */
export interface ClassReference {
  readonly name: string;
  readonly specifier?: string;
  /** A static import would make an import cycle, so the module is imported when it is first needed. */
  readonly isLazy?: true;
}

/** A reference to a class, or to any other value, for the generated file of the tool at `site`, if there can be one. */
export function classReference(
  program: ts.Program,
  symbol: ts.Symbol,
  site: ts.Node,
): ClassReference | undefined {
  const checker = program.getTypeChecker();
  const declaration = symbol.valueDeclaration;
  if (!declaration) return undefined;
  const [source, home] = [site.getSourceFile(), declaration.getSourceFile()];
  const isTarget = (each: ts.Symbol | undefined) =>
    (each && each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each)?.valueDeclaration ===
    declaration;

  if (home === source) {
    const name = ts.getNameOfDeclaration(declaration)?.getText() ?? "";
    const isAmbient = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient;
    return !isAmbient && isTarget(checker.resolveName(name, site, ts.SymbolFlags.Value, true))
      ? { name }
      : undefined;
  }
  const exportedBy = (module: ts.Node): string | undefined => {
    const moduleSymbol = checker.getSymbolAtLocation(module);
    const exported = moduleSymbol && checker.getExportsOfModule(moduleSymbol).find(isTarget);
    // The type of a module has a property for each export but the type-only ones.
    return exported && checker.getTypeOfSymbol(moduleSymbol).getProperty(exported.name)?.name;
  };
  const ownFolder = packageOf(source.fileName)?.folder;
  const isOwnPackage = (file: ts.SourceFile) => packageOf(file.fileName)?.folder === ownFolder;
  if (isOwnPackage(home)) {
    const name = exportedBy(home);
    if (name === undefined) return undefined;
    if (!wouldMakeCycle(checker, source, home)) return { name, specifier: relativeSpecifier(source, home) };
    // Under Node's module rules `import()` needs an extension, also in a CommonJS file.
    const { module = ts.ModuleKind.None } = program.getCompilerOptions();
    const isNode = module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext;
    return { name, specifier: relativeSpecifier(source, home, isNode), isLazy: true };
  }
  // Another package is imported under a name that this file, or else one that it imports, already uses for it.
  const files = new Set([source]);
  for (const file of files) {
    for (const specifier of specifiersIn(file)) {
      const target = checker.getSymbolAtLocation(specifier)?.valueDeclaration?.getSourceFile();
      if (!target) continue;
      if (isOwnPackage(target)) files.add(target);
      const name = isOwnPackage(target) ? undefined : exportedBy(specifier);
      if (name === undefined) continue;
      return {
        name,
        specifier: specifier.text.startsWith(".") ? relativeSpecifier(source, target) : specifier.text,
      };
    }
  }
  return undefined;
}

function specifiersIn({ statements }: ts.SourceFile): ts.StringLiteral[] {
  return statements
    .flatMap((each) =>
      ts.isImportDeclaration(each) || ts.isExportDeclaration(each) ? (each.moduleSpecifier ?? []) : [],
    )
    .filter(ts.isStringLiteral);
}

/** The path from one file to another, with the extension that the first file's own imports have. */
function relativeSpecifier(source: ts.SourceFile, target: ts.SourceFile, withExtension = false): string {
  const path = posix.relative(dirname(source.fileName), target.fileName);
  const [, stem = path, kind = "", language] = /^(.*?)(?:\.d)?\.([cm]?)([jt])sx?$/.exec(path) ?? [];
  const own = specifiersIn(source)
    .map(({ text }) => text)
    .filter((text) => text.startsWith(".") && !/\.tools(?:\.[cm]?[jt]s)?$/.test(text));
  const isModule = /"type"\s*:\s*"module"/.test(packageOf(source.fileName)?.manifest ?? "");
  const needsExtension =
    own.length > 0 ? own.some((text) => /\.[cm]?js$/.test(text)) : isModule && source.impliedNodeFormat;
  const keepsName =
    !target.isDeclarationFile && (language === "j" || own.some((text) => /\.[cm]?tsx?$/.test(text)));
  const written = keepsName ? path : withExtension || needsExtension || kind ? `${stem}.${kind}js` : stem;
  return written.startsWith("../") ? written : `./${written}`;
}
