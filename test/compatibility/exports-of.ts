import { ts } from "ts-json-schema-generator";

/** The names that each module exports, types included, with the members of each class and interface. */
export function exportsOf(files) {
  const program = ts.createProgram(Object.values(files), {
    module: ts.ModuleKind.NodeNext,
    types: [],
    strict: true,
  });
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
