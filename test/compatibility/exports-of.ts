import { ts } from "ts-json-schema-generator";

/** Settings inherit members from the providers' SDKs. The types of other packages add none, and take seconds to read. */
const NO_MEMBERS = /node_modules\/(?!openai\/|@anthropic-ai\/sdk\/|@google\/genai\/)/;

/** The names that each module exports, types included, with the members of each class and interface. */
export function exportsOf(files) {
  const options = { module: ts.ModuleKind.NodeNext, lib: ["lib.es2022.d.ts"], types: [], strict: true };
  const host = ts.createCompilerHost(options);
  host.fileExists = (path) => !NO_MEMBERS.test(path) && ts.sys.fileExists(path);
  const program = ts.createProgram(Object.values(files), options, host);
  const checker = program.getTypeChecker();
  const namesIn = (file) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).flatMap((symbol) => {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const hasMembers = target.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface);
      const members = hasMembers ? checker.getPropertiesOfType(checker.getDeclaredTypeOfSymbol(target)) : [];
      return [
        target.flags & ts.SymbolFlags.Value ? symbol.name : `type ${symbol.name}`,
        ...members.filter(({ name }) => /^[a-z~]/i.test(name)).map(({ name }) => `${symbol.name}.${name}`),
      ];
    });
  return Object.fromEntries(Object.entries(files).map(([entry, file]) => [entry, namesIn(file).sort()]));
}

/** The declaration file of each entry point of a built package. */
export function declarationsOf(folder, { exports }) {
  return Object.fromEntries(
    Object.entries(exports)
      .filter(([, target]) => target.import)
      .map(([entry, target]) => [entry, `${folder}/${target.import.replace(/\.(m?)js$/, ".d.$1ts")}`]),
  );
}
