import { dirname } from "node:path";
import { ts } from "./compiler.js";

function optionsFor(file: string): ts.CompilerOptions {
  const path = ts.findConfigFile(dirname(file), ts.sys.fileExists);
  const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: () => undefined };
  const own = path === undefined ? undefined : ts.getParsedCommandLineOfConfigFile(path, {}, host)?.options;
  // Only the parameter lists matter, so the standard library would be read in vain.
  const { Bundler } = ts.ModuleResolutionKind;
  return {
    ...own,
    noLib: true,
    lib: [],
    types: [],
    module: ts.ModuleKind.Preserve,
    moduleResolution: Bundler,
  };
}

/**
 * For each class that `file` exports, by the export's name: whether it is abstract or its constructor has a
 * required parameter. At run time, `constructor(api?: Api)` and `constructor(api: Api)` look alike.
 */
export function classesNeedingArguments(file: string): Map<string, boolean> {
  const program = ts.createProgram([file], optionsFor(file));
  const checker = program.getTypeChecker();
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  const isRequired = ({ valueDeclaration: node }: ts.Symbol): boolean =>
    !node || !ts.isParameter(node) || !(node.dotDotDotToken || checker.isOptionalParameter(node));
  const classes = new Map<string, boolean>();
  for (const exported of module ? checker.getExportsOfModule(module) : []) {
    const type = checker.getTypeOfSymbol(exported);
    const signatures = type.getConstructSignatures();
    if (signatures.length === 0) continue;
    const declaration = type.getSymbol()?.valueDeclaration;
    const abstract = declaration && ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Abstract;
    classes.set(
      exported.name,
      !!abstract || signatures.every(({ parameters }) => parameters.some(isRequired)),
    );
  }
  return classes;
}
