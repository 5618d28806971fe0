import type { ts } from "../compiler.js";
import { INLINE_SCHEMAS, inlineCode } from "../emit/inline-code.js";
import type { Precompile } from "../emit/module-code.js";
import { languageOf } from "../project/language.js";
import { generatedImports } from "./generated-imports.js";
import { importAnchor } from "./import-edits.js";
import { linkSite, replaceNode, type NamedSite } from "./link-site.js";
import { namesInUse } from "./names-in-use.js";
import type { TextEdit } from "./text-edit.js";

/**
 * The edits that put a file's schemas in the file itself, for a bundler. Every line keeps its number.
 * A site that is linked to a generated file gets the inlined schemas too, since that file may be stale or missing.
 */
export function inlineEdits(
  source: ts.SourceFile,
  sites: readonly NamedSite[],
  checker: ts.TypeChecker,
  precompile?: Precompile,
): TextEdit[] {
  if (!sites[0]) return [];
  const entries = new Map(sites.map(({ name, entry }) => [name, entry]));
  const { imports, declaration } = inlineCode(entries, languageOf(source), precompile);
  const anchor = importAnchor(source, sites[0].node.getStart());
  const importsAt = anchor?.end ?? source.getStart();

  const generated = generatedImports(source, checker);
  const declared = generated.flatMap(({ names }) => names.map(({ local }) => local));
  const used = namesInUse(source, new Set([...declared, ...sites.map(({ link }) => link)]));
  const unused = generated.filter(({ names }) => names.every(({ local }) => !used.has(local.text)));

  const edits = [
    { start: importsAt, end: importsAt, text: `;${imports}` },
    ...unused.map(({ statement }) => replaceNode(statement, ";")),
    ...sites.flatMap((site) => linkSite(site, `${INLINE_SCHEMAS}()`)),
  ];
  const sameLines = edits.map(({ start, end, text }) => {
    const lineBreaks = source.text.slice(start, end).replace(/[^\r\n]/g, "");
    return { start, end, text: text.replace(/\r?\n/g, "") + lineBreaks };
  });
  return [...sameLines, { start: source.text.length, end: source.text.length, text: declaration }];
}
