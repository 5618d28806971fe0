import { join } from "node:path";
import { ts } from "ts-json-schema-generator";

const OPTIONS: ts.CompilerOptions = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };

/** The values and types that each entry point of the built package exports. Nothing for one that has no types. */
export function exportedNames(checkout: string, entryPoints: string[]): Map<string, string[] | undefined> {
  const host = ts.createCompilerHost(OPTIONS);
  const importer = join(checkout, "index.ts");
  const files = entryPoints.map(
    (entry) =>
      ts.resolveModuleName(entry, importer, OPTIONS, host, undefined, undefined, ts.ModuleKind.ESNext)
        .resolvedModule?.resolvedFileName ?? "",
  );
  // Names need no types of other packages, which take seconds to read.
  host.fileExists = (path) => !path.includes("node_modules", checkout.length) && ts.sys.fileExists(path);
  const program = ts.createProgram(files, OPTIONS, host);
  const checker = program.getTypeChecker();
  return new Map(
    entryPoints.map((entry, index) => {
      const file = program.getSourceFile(files[index] ?? "");
      const module = file && checker.getSymbolAtLocation(file);
      return [entry, module && checker.getExportsOfModule(module).map(({ name }) => name)];
    }),
  );
}
