import { posix } from "node:path";
import { isObject } from "../../src/json/json.js";
import { ts } from "../compiler.js";
import type { Diagnostic } from "../diagnostic.js";
import { displayPath } from "../generate-error.js";
import { canonicalPath, foldersFrom, generatedPathOf, isSourcePath, packageFolder } from "./paths.js";
import type { Project } from "./project.js";
import { cluesIn } from "./text-clues.js";

const SOURCES = [".ts", ".tsx", ".mts", ".cts"];
const OUTPUT = ["**/dist", "**/build", "**/out", "**/coverage"];

/**
 * Names the packages of a workspace that have tools, which a run from `root` leaves out although the user may expect
 * otherwise: those below `root`, and those that it depends on and that have never been generated for.
 */
export function uncoveredPackages(root: string, owners: ReadonlyMap<string, Project>): Diagnostic[] {
  const members = workspaceMembers(root);
  const manifest = manifestOf(packageFolder(`${root}/package.json`, ts.sys.readFile) ?? root);
  const dependencies = { ...(manifest.dependencies as object), ...(manifest.devDependencies as object) };
  const imported = new Set([...owners].flatMap(([file, { graph }]) => graph.links(file).packages));
  const isBelow = (folder: string): boolean => folder.startsWith(`${root}/`);
  const folders = new Set([
    ...members.filter((folder) => isBelow(folder) || String(manifestOf(folder).name) in dependencies),
    ...[...imported].flatMap((file) => packageFolder(file, ts.sys.readFile) ?? []),
  ]);
  // What a package's own tsconfig leaves out, such as its tests, is left out on purpose.
  for (const { config } of new Set(owners.values()))
    folders.delete(packageFolder(`${config.folder}/tsconfig.json`, ts.sys.readFile) ?? "");

  return [...folders].flatMap((folder): Diagnostic | [] => {
    const file = ts.sys
      .readDirectory(folder, SOURCES, OUTPUT, ["**/*"])
      .filter((path) => isSourcePath(path) && !owners.has(path))
      .find((path) => (isBelow(folder) || !ts.sys.fileExists(generatedPathOf(path))) && hasTools(path));
    if (file === undefined) return [];
    const { name = posix.basename(folder) } = manifestOf(folder);
    const message = `the package \`${String(name)}\` has tools, and this run did not cover it.`;
    const remedy = `Run \`toolcrib generate\` in ${displayPath(folder)}, or add its tsconfig to \`references\`.`;
    return { severity: "warning", file, message, remedy };
  });
}

/** The folders of the packages of the nearest workspace, as npm, Yarn, Bun or pnpm declares it. */
function workspaceMembers(start: string): string[] {
  for (const folder of foldersFrom(start)) {
    const { workspaces } = manifestOf(folder);
    const listed = pnpmPatterns(folder) ?? (isObject(workspaces) ? workspaces.packages : workspaces);
    if (!Array.isArray(listed)) continue;
    const patterns = listed.map((pattern) => posix.join(String(pattern), "package.json"));
    const excluded = patterns.filter((each) => each.startsWith("!")).map((each) => each.slice(1));
    const included = patterns.filter((each) => !each.startsWith("!"));
    if (included.length === 0) continue;
    const manifests = ts.sys.readDirectory(folder, [".json"], excluded, included);
    return manifests.map((path) => canonicalPath(posix.dirname(path)));
  }
  return [];
}

/** The `packages` of pnpm-workspace.yaml: a list on indented lines, or in brackets. */
function pnpmPatterns(folder: string): string[] | undefined {
  const text = ts.sys.readFile(`${folder}/pnpm-workspace.yaml`)?.replace(/(?:^|[ \t])#.*|\r/gm, "");
  const list = text && /^packages:(.*(?:\n(?:[ \t-].*)?)*)/m.exec(text)?.[1];
  return list?.match(/[^\s,[\]"']+/g)?.filter((word) => word !== "-");
}

function manifestOf(folder: string): Record<string, unknown> {
  const { config } = ts.parseConfigFileTextToJson(
    "package.json",
    ts.sys.readFile(`${folder}/package.json`) ?? "",
  );
  return isObject(config) ? config : {};
}

/** By name alone, since nothing of the package has been compiled. */
function hasTools(path: string): boolean {
  const text = ts.sys.readFile(path) ?? "";
  const search = (node: ts.Node): boolean | undefined => {
    const callee = (ts.isDecorator(node) || ts.isCallExpression(node)) && node.expression;
    const name = callee && ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    const isOurs = name && ts.isIdentifier(name) && ["toolbox", "functionTool"].includes(name.text);
    return isOurs || ts.forEachChild(node, search);
  };
  return (
    cluesIn(text).mentionsToolcrib && search(ts.createSourceFile(path, text, ts.ScriptTarget.Latest)) === true
  );
}
