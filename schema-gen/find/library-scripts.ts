import { posix } from "node:path";
import { cached } from "../../src/json/cached.js";
import { ts } from "../compiler.js";
import { foldersFrom, inToolcribUser } from "../project/paths.js";
import type { Context } from "./context.js";

const scripts = new WeakMap<ts.SourceFile, ts.SourceFile[]>();

/**
 * The JavaScript that may hold the classes of a declaration file, if its package uses toolcrib: the file beside
 * it or, in a bundled package, the nearest index and the chunks that it imports.
 */
export function libraryScripts({ readFile }: Context, source: ts.SourceFile): ts.SourceFile[] {
  return cached(scripts, source, () => {
    const [, stem, kind] = /^(.*)\.d\.([cm]?)ts$/.exec(source.fileName) ?? [];
    const sibling = `${stem}.${kind}js`;
    const own = readFile(sibling);
    if (!own?.includes("toolcrib") && !inToolcribUser(source.fileName, readFile)) return [];

    const indexes = foldersFrom(posix.dirname(sibling)).map((folder) => `${folder}/index.${kind}js`);
    const paths = new Set(
      own === undefined ? [indexes.find((path) => readFile(path) !== undefined) ?? sibling] : [sibling],
    );
    // A bundle's entry may only pass on what a chunk declares.
    for (const path of paths) {
      if (own?.includes("class")) break;
      for (const { fileName } of ts.preProcessFile(readFile(path) ?? "", true, true).importedFiles) {
        if (fileName.startsWith(".")) paths.add(posix.join(path, "..", fileName));
      }
    }
    return [...paths].flatMap((path) => {
      const text = readFile(path);
      return text && /decorat|@tool/i.test(text)
        ? [ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true)]
        : [];
    });
  });
}
