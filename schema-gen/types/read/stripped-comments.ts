// With `removeComments`, the compiler writes declaration files without doc comments, and so without their tags. Such a
// file looks like one that never had any, so this looks for its source, or for what toolcrib generated from that.
import { basename, dirname, join, relative, sep } from "node:path";
import { cached } from "../../../src/json/cached.js";
import { ts } from "../../compiler.js";
import { docsOf } from "../docs/doc.js";
import { HIDING_TAGS, isEnforced } from "../docs/tag-names.js";
import { isDependency } from "../type-facts.js";
import type { Refusal } from "./read-context.js";

const DECLARATION = /\.d\.([cm]?)ts$/;
const REMEDY =
  "Build that package without `removeComments`, or read its sources, through `references` or `paths` in tsconfig.json.";

type ReadFile = (path: string) => string | undefined;
/** For a top-level name in a declaration file: what its comments are known to have had. */
type Losses = (name: string | undefined) => string | undefined;

const losses = new WeakMap<ts.Program, WeakMap<ts.SourceFile, Losses>>();

/** The refusal of a type that is written at `node`, if the tags of its declaration were removed. */
export function strippedComments(program: ts.Program, node: ts.Node): Refusal | undefined {
  const file = node.getSourceFile();
  if (!file.isDeclarationFile) return undefined;
  const known = cached(losses, program, () => new WeakMap<ts.SourceFile, Losses>());
  const statement = ts.findAncestor(node, ({ parent }) => parent === file);
  const lost = cached(known, file, () => lossesOf(program, file))(statement && nameOf(statement));
  if (!lost) return undefined;
  return [
    `has its type from ${basename(file.fileName)}, which was built without comments, and so lacks ${lost}`,
    REMEDY,
  ];
}

function lossesOf(program: ts.Program, file: ts.SourceFile): Losses {
  const { fileName, text } = file;
  if (text.includes("/**") || !DECLARATION.test(fileName)) return () => undefined;
  // The program's own way to read, which the checker does not publish. A cache notes what is read through it.
  const { readFile } = program as ts.Program & { readFile: ReadFile };
  const original = mappedSource(fileName, readFile) ?? sourceBeside(fileName, readFile);
  if (original === undefined) {
    const generated = readFile(fileName.replace(DECLARATION, ".tools.$1js")) ?? "";
    return () => (/\bdescription"?: *"[^"]/.test(generated) ? "the comments that its tools had" : undefined);
  }
  const { statements } = ts.createSourceFile("source.ts", original, ts.ScriptTarget.Latest, true);
  // A library's `@internal` is about its own API.
  const counts = (name: string) => isEnforced(name) && !(isDependency(file) && HIDING_TAGS.includes(name));
  const search = (node: ts.Node): string | undefined =>
    ts.isBlock(node)
      ? undefined
      : (docsOf(node)[0]?.tags.find(({ name }) => counts(name))?.name ?? ts.forEachChild(node, search));
  const tags = new Map(statements.map((statement) => [nameOf(statement), search(statement)]));
  return (name) => (name && tags.get(name) ? `the \`@${tags.get(name)}\` in \`${name}\`` : undefined);
}

function nameOf(statement: ts.Node): string | undefined {
  return (statement as Partial<ts.DeclarationStatement>).name?.text;
}

/** The text of the source that a source map names or holds. */
function mappedSource(declarations: string, readFile: ReadFile): string | undefined {
  const text = readFile(`${declarations}.map`) ?? readFile(declarations.replace(DECLARATION, ".$1js.map"));
  const map =
    text &&
    (ts.parseConfigFileTextToJson("map.json", text).config as {
      sources?: unknown;
      sourcesContent?: unknown;
    });
  const first = (list: unknown) => (Array.isArray(list) && typeof list[0] === "string" ? list[0] : undefined);
  const path = map && first(map.sources);
  return path ? (first(map.sourcesContent) ?? readFile(join(dirname(declarations), path))) : undefined;
}

/** The text of `src/a.ts` or `a.ts`, for the `dist/a.d.ts` or `dist/types/a.d.ts` of the same package. */
function sourceBeside(declarations: string, readFile: ReadFile): string | undefined {
  let root = dirname(declarations);
  while (readFile(join(root, "package.json")) === undefined && dirname(root) !== root) root = dirname(root);
  const steps = relative(root, declarations.replace(DECLARATION, ".$1ts")).split(sep);
  const paths = [1, 2]
    .filter((count) => count < steps.length)
    .flatMap((count) => ["src", ""].map((folder) => join(root, folder, ...steps.slice(count))));
  return paths.map((path) => readFile(path)).find((text) => text !== undefined);
}
