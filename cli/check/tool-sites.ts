import { ts } from "../../schema-gen/compiler.js";
import { canonicalPath, isSourcePath } from "../../schema-gen/project/paths.js";
import { Workspace } from "../../schema-gen/workspace.js";
import { cached } from "../../src/json/cached.js";

/** Where a tool is written. */
export interface ToolSite {
  /** Its name before any wrapper's prefix. */
  readonly name: string;
  /** What a finding points at. */
  readonly anchor: ts.Node;
  /** The function that runs, if it is in the source. */
  readonly run: ts.Node | undefined;
}

/** The tools in the module at `path` and in the project's files that it imports. */
export function toolSites(path: string): ToolSite[] {
  const workspace = new Workspace({ cwd: canonicalPath("."), files: [path], withImports: true });
  const analyses = workspace.analyze();
  const trees = new Map<string, ts.SourceFile>();
  const treeOf = (file: string): ts.SourceFile =>
    cached(trees, file, () =>
      ts.createSourceFile(file, workspace.cache.read(file)?.text ?? "", ts.ScriptTarget.Latest, true),
    );

  const entries = [...analyses.values()].flatMap(({ exports }) => [...exports.values()]);
  const generated = entries.flatMap(({ tools, prefix = "" }) =>
    tools.flatMap(({ schema, isTool, place: { file, line = 1, column = 1 } }) => {
      if (isTool === false || file === undefined) return [];
      const source = treeOf(file);
      const anchor = nodeAt(source, source.getPositionOfLineAndCharacter(line - 1, column - 1));
      return { name: prefix + schema.name, anchor, run: functionAt(anchor) };
    }),
  );
  return [...generated, ...[...analyses.keys()].filter(isSourcePath).map(treeOf).flatMap(handWritten)];
}

/** The site of the tool that is listed as `name`: the one with that name, or with the longest end of it. */
export function siteOf(name: string, sites: ReadonlyMap<string, readonly ToolSite[]>): readonly ToolSite[] {
  for (let start = 0; start < name.length; start++) {
    const found = sites.get(name.slice(start));
    if (found) return found;
  }
  return [];
}

/** Object literals and classes with a literal `name` and an `execute`. */
function handWritten(source: ts.SourceFile): ToolSite[] {
  const sites: ToolSite[] = [];
  const visit = (node: ts.Node): void => {
    const members: readonly ts.NamedDeclaration[] = ts.isObjectLiteralExpression(node)
      ? node.properties
      : ts.isClassLike(node)
        ? node.members
        : [];
    const [anchor, execute] = ["name", "execute"].map((key) =>
      members.find(({ name }) => name && "text" in name && name.text === key),
    );
    const value = (anchor as ts.PropertyAssignment | undefined)?.initializer;
    if (anchor && execute && value && ts.isStringLiteralLike(value))
      sites.push({ name: value.text, anchor, run: functionAt(execute.name ?? execute) });
    ts.forEachChild(node, visit);
  };
  if (source.text.includes("execute")) visit(source);
  return sites;
}

function nodeAt(node: ts.Node, position: number): ts.Node {
  const inner = ts.forEachChild(node, (child) =>
    child.getStart() <= position && position < child.end ? child : undefined,
  );
  return inner ? nodeAt(inner, position) : node;
}

/** The function that `node` is, starts or names. */
function functionAt(node: ts.Node): ts.Node | undefined {
  const { name, initializer } = node.parent as { name?: ts.Node; initializer?: ts.Node };
  const isNamed = name === node && initializer && ts.isFunctionLike(initializer);
  return isNamed ? initializer : ts.findAncestor(node, ts.isFunctionLike);
}
