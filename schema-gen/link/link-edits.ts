import { ts } from "../compiler.js";
import { ownClassesOf } from "../entry.js";
import { generatedPathOf } from "../project/paths.js";
import {
  ALIAS,
  generatedImports,
  linkedClasses,
  linkedExport,
  linkRoot,
  type GeneratedImport,
} from "./generated-imports.js";
import { addImport, quotedLike, removeImport } from "./import-edits.js";
import { linkSite, replaceNode, type NamedSite } from "./link-site.js";
import { namesInUse } from "./names-in-use.js";
import type { TextEdit } from "./text-edit.js";

/**
 * The edits that link each site to its export, and that drop the imports which earlier links leave unused.
 * There are none if every link is right.
 */
export function linkEdits(
  source: ts.SourceFile,
  sites: readonly NamedSite[],
  checker: ts.TypeChecker,
  specifier: () => string,
): TextEdit[] {
  const imports = generatedImports(source, checker);
  const target = generatedPathOf(source.fileName);
  const own = imports.filter((each) => each.target === target);
  const reaches = (site: NamedSite, local: ts.Identifier): boolean =>
    checker.resolveName(local.text, site.node, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, false) ===
    checker.getSymbolAtLocation(local);
  const isRight = (site: NamedSite): boolean =>
    own.some(({ names }) =>
      names.some(({ local, exported }) => {
        if (!site.link || linkRoot(site.link)?.text !== local.text || !reaches(site, local)) return false;
        if (linkedClasses(site.link).sort().join() !== ownClassesOf(site.entry).join()) return false;
        const link = linkedExport(site.link);
        return (ts.isPropertyAccessExpression(link) ? !exported && link.name.text : exported) === site.name;
      }),
    );
  const wrong = sites.filter((site) => !isRight(site));
  if (wrong.length === 0 && sites.length > 0 && imports.length === own.length) return [];
  if (sites.length === 0 && imports.length === 0) return [];

  const declared = imports.flatMap(({ names }) => names.map(({ local }) => local));
  const used = namesInUse(source, new Set([...declared, ...wrong.map(({ link }) => link)]));
  const relinked = wrong.map(({ link }) => link && linkRoot(link)?.text);
  // An unused import that never was a link is the user's to remove.
  const unused = imports.filter(
    ({ names, target: file }) =>
      names.every(({ local }) => !used.has(local.text)) &&
      names.some(({ local }) => file === target || ALIAS.test(local.text) || relinked.includes(local.text)),
  );
  const edits: TextEdit[] = [];
  let kept: GeneratedImport | undefined;

  if (wrong[0]) {
    const serves = ({ names: [name] }: GeneratedImport): boolean =>
      name !== undefined && !name.exported && wrong.every((site) => reaches(site, name.local));
    kept = own.find(serves) ?? unused.find(serves);
    const alias = kept?.names[0]?.local.text ?? freeAlias([...used, ...declared.map(({ text }) => text)]);
    if (!kept) edits.push(addImport(source, alias, specifier(), wrong[0].node.getStart()));
    else if (kept.target !== target)
      edits.push(replaceNode(kept.specifier, quotedLike(kept.specifier, specifier())));
    edits.push(...wrong.flatMap((site) => linkSite(site, alias)));
  }
  const dropped = unused.filter((each) => each !== kept).map(({ statement }) => removeImport(statement));
  // An import that was to go below a dropped one takes its place.
  const inside = (edit: TextEdit): TextEdit | undefined =>
    dropped.find(({ start, end }) => start < edit.start && edit.start < end);
  const moved = edits.map((edit) => {
    const span = inside(edit);
    const [, lineBreak = "", line = ""] = /^([\r\n]*)([^]*)$/.exec(edit.text) ?? [];
    return span ? { start: span.end, end: span.end, text: line + lineBreak } : edit;
  });
  return [...moved, ...dropped];
}

function freeAlias(taken: readonly string[]): string {
  let alias = "schemas";
  for (let n = 1; taken.includes(alias); n++) alias = `toolSchemas${n === 1 ? "" : n}`;
  return alias;
}
