import { dirname } from "node:path";
import { ts } from "../../compiler.js";

/** The libraries whose decorators make a class a DTO. */
export const LIBRARIES = ["class-validator", "class-transformer"] as const;
export type Library = (typeof LIBRARIES)[number];

/** Whether a package is one of `LIBRARIES`. */
export function isLibrary(name: string | undefined): name is Library {
  return LIBRARIES.includes(name as Library);
}

/** The package that a file belongs to: the folder and text of the nearest package.json that has a name. */
export function packageOf(file: string): { folder: string; manifest: string } | undefined {
  const folder = dirname(file);
  if (folder === file) return undefined;
  const manifest = ts.sys.readFile(`${folder}/package.json`);
  return manifest?.includes('"name"') ? { folder, manifest } : packageOf(folder);
}

const usedByFile = new WeakMap<ts.SourceFile, Library[]>();

/** The libraries that compiled code may use. A declaration file shows no decorators, so its package's dependencies tell. */
export function librariesBehind(declaration: ts.Node): Library[] {
  const source = declaration.getSourceFile();
  // Nest's own packages list both libraries as optional peers.
  if (!source.isDeclarationFile || source.fileName.includes("/node_modules/@nestjs/")) return [];
  let used = usedByFile.get(source);
  if (!used) {
    const lists = packageOf(source.fileName)?.manifest.match(/"(?:peerD|d)ependencies"\s*:\s*\{[^}]*/g) ?? [];
    usedByFile.set(source, (used = LIBRARIES.filter((name) => lists.join().includes(`"${name}"`))));
  }
  return used;
}
