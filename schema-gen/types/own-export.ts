import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { ts } from "../compiler.js";

const OWN_FILE = /^(?:index\.ts$|decorators[\\/]|src[\\/]|dist[\\/](?:esm|cjs)[\\/])/;

const verdicts = new WeakMap<ts.SourceFile, boolean>();

/**
 * The name of the toolcrib export that `symbol` refers to, through aliases and re-exports. It is `undefined` for a
 * symbol of the same name from the user's code or another library.
 */
export function ownExportName(symbol: ts.Symbol, checker: ts.TypeChecker): string | undefined {
  const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const source = target.declarations?.[0]?.getSourceFile();
  if (!source) return undefined;
  let own = verdicts.get(source);
  if (own === undefined) verdicts.set(source, (own = isOwnFile(resolve(source.fileName))));
  return own ? target.name : undefined;
}

function isOwnFile(file: string): boolean {
  for (let folder = dirname(file); ; folder = dirname(folder)) {
    // dist/cjs has a package.json without a name, which only sets the module type.
    const name = packageName(folder);
    if (name !== undefined) return name === "toolcrib" && OWN_FILE.test(relative(folder, file));
    if (dirname(folder) === folder) return false;
  }
}

function packageName(folder: string): unknown {
  try {
    return (JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as { name?: unknown }).name;
  } catch {
    return undefined;
  }
}
