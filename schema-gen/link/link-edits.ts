import { ts } from "../compiler.js";
import type { Site } from "../find/find-sites.js";
import { generatedPathOf } from "../project/paths.js";
import { bare } from "../types/docs/literal-value.js";
import { ALIAS, generatedImports, linkRoot, type GeneratedImport } from "./generated-imports.js";
import { addImport, quotedLike, removeImport } from "./import-edits.js";
import type { TextEdit } from "./text-edit.js";

/** A site, and the export that it should be linked to. */
export type NamedSite = Site & { readonly name: string };

/**
 * The edits that link each site to its export, and that drop the imports which earlier links leave unused.
 * There are none if all is as it should be.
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
  const reaches = (site: Site, local: ts.Identifier): boolean =>
    checker.resolveName(local.text, site.node, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, false) ===
    checker.getSymbolAtLocation(local);
  const isRight = (site: NamedSite): boolean =>
    own.some(({ names }) =>
      names.some(({ local, exported }) => {
        const link = site.link && bare(site.link);
        if (!link || linkRoot(link)?.text !== local.text || !reaches(site, local)) return false;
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
      edits.push(replace(kept.specifier, quotedLike(kept.specifier, specifier())));
    edits.push(...wrong.flatMap((site) => linkSite(site, `${alias}.${site.name}`)));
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

function linkSite({ node, link }: Site, text: string): TextEdit[] {
  if (link) return link.getText() === text ? [] : [replace(link, text)];
  if (!ts.isCallExpression(node)) return [{ start: node.end, end: node.end, text: `(${text})` }];
  const { pos } = node.arguments;
  const [first] = node.arguments;
  if (!first) return [{ start: pos, end: pos, text }];
  // Arguments that each have a line keep that layout.
  const gap = /^[ \t]*(\r?\n[ \t]*)/.exec(first.getFullText())?.[1];
  return [{ start: pos, end: pos, text: gap ? `${gap}${text},` : `${text}, ` }];
}

function replace(node: ts.Node, text: string): TextEdit {
  return { start: node.getStart(), end: node.end, text };
}

/** Every name that the file declares or refers to, in any scope, outside the nodes in `ignored`. */
function namesInUse(source: ts.SourceFile, ignored: ReadonlySet<ts.Node | undefined>): Set<string> {
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ignored.has(node)) return;
    if (ts.isIdentifier(node) && !isMemberName(node)) names.add(node.text);
    ts.forEachChild(node, visit);
  };
  visit(source);
  return names;
}

function isMemberName(node: ts.Identifier): boolean {
  const { parent } = node;
  if (ts.isImportSpecifier(parent)) return parent.propertyName === node;
  const hasMember =
    ts.isPropertyAccessExpression(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isClassElement(parent) ||
    ts.isTypeElement(parent);
  return hasMember && parent.name === node;
}

function freeAlias(taken: readonly string[]): string {
  let alias = "schemas";
  for (let n = 1; taken.includes(alias); n++) alias = `toolSchemas${n === 1 ? "" : n}`;
  return alias;
}
