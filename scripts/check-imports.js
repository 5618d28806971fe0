// Checks that imports point down the table of layers, and that the main entry stays light.
// Usage: node scripts/check-imports.js [root]
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix, sep } from "node:path";
import ts from "typescript";

const ARGUMENTS = ["src/arguments/", "src/schema/", "src/json/"];
const CORE = ["src/toolbox/", "src/call/", ...ARGUMENTS];
const MIDDLE = ["src/agent/", "src/dialects/", "src/display/"];
const OUTER = ["src/providers/", "src/testing/", "src/mcp/", "src/frameworks/"];
const SRC = [...OUTER, ...MIDDLE, ...CORE];

/** Each part of the source, and the other parts that it may import. */
const MAY_IMPORT = {
  "cli/": ["index.ts", "toolboxes/", "decorators/", "schema-gen/", ...SRC],
  "index.ts": ["decorators/", ...SRC],
  "toolboxes/": ["decorators/", ...SRC],
  "decorators/": SRC,
  "schema-gen/": SRC,
  ...Object.fromEntries(OUTER.map((part) => [part, [...MIDDLE, ...CORE]])),
  ...Object.fromEntries(MIDDLE.map((part) => [part, CORE])),
  "src/toolbox/": ["src/call/", ...ARGUMENTS],
  "src/call/": ARGUMENTS,
  "src/arguments/": ARGUMENTS,
  "src/schema/": ["src/json/"],
  "src/json/": [],
};

/** Packages that one part keeps to itself. */
const OWNERS = new Map([
  ["reflect-metadata", "decorators/"],
  ["typescript", "schema-gen/"],
  ["ts-json-schema-generator", "schema-gen/"],
]);

const root = process.argv[2] ?? ".";
const read = (file) => readFileSync(join(root, file), "utf8");
const { paths } = JSON.parse(read("tsconfig.json")).compilerOptions;
const peers = Object.keys(JSON.parse(read("package.json")).peerDependencies ?? {});

const partOf = (file) => Object.keys(MAY_IMPORT).find((part) => file.startsWith(part));
const packageOf = (specifier) => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

function sourceFiles() {
  const folders = new Set(Object.keys(MAY_IMPORT).map((part) => part.split("/")[0]));
  return [...folders]
    .filter((name) => existsSync(join(root, name)))
    .flatMap((name) =>
      name.endsWith(".ts")
        ? [name]
        : readdirSync(join(root, name), { recursive: true }).map((file) => join(name, file)),
    )
    .map((file) => file.replaceAll(sep, "/"))
    .filter((file) => /\.[cm]?tsx?$/.test(file))
    .sort();
}

/** The node that names the module, if `node` is any kind of import. */
function moduleNameOf(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  if (!ts.isCallExpression(node)) return undefined;
  const { kind, text } = node.expression;
  return kind === ts.SyntaxKind.ImportKeyword || text === "require" ? node.arguments[0] : undefined;
}

/** The source file that `specifier` names, if it is one of ours. */
function targetOf(file, specifier) {
  if (Object.hasOwn(paths, specifier)) return posix.normalize(paths[specifier][0]);
  if (!specifier.startsWith(".")) return undefined;
  return posix.join(posix.dirname(file), specifier).replace(/\.([cm]?)js$/, ".$1ts");
}

/** The imports of a file. One whose name is computed has no `specifier`. */
function importsOf(file) {
  const source = ts.createSourceFile(file, read(file), ts.ScriptTarget.Latest);
  const found = [];
  (function visit(node) {
    const name = moduleNameOf(node);
    if (name) {
      const line = source.getLineAndCharacterOfPosition(name.getStart(source)).line + 1;
      const specifier = ts.isStringLiteralLike(name) ? name.text : undefined;
      found.push({ line, specifier, target: specifier && targetOf(file, specifier) });
    }
    ts.forEachChild(node, visit);
  })(source);
  return found;
}

function breachOfLayers(part, { specifier, target }) {
  if (specifier === undefined) return undefined;
  if (target === undefined) {
    const owner = OWNERS.get(packageOf(specifier));
    return owner && owner !== part ? `only ${owner} may import "${specifier}"` : undefined;
  }
  // The ready-made toolboxes are written as a user's would be.
  if (part === "toolboxes/" && specifier === "toolcrib") return undefined;
  const to = partOf(target);
  if (to === part || MAY_IMPORT[part].includes(to)) return undefined;
  return `${part} may not import ${to ?? target} ("${specifier}")`;
}

function breachOfMainEntry({ specifier, target }) {
  if (specifier === undefined) return "a computed import cannot be checked";
  if (target !== undefined) return undefined;
  const heavy = specifier.startsWith("node:") || isBuiltin(specifier) || peers.includes(packageOf(specifier));
  return heavy ? `"${specifier}" must stay out of the main entry` : undefined;
}

const imports = new Map(sourceFiles().map((file) => [file, importsOf(file)]));
const breaches = [];

for (const [file, found] of imports) {
  const part = partOf(file);
  if (!part) breaches.push(`${file}:1 - its folder is not in the table of scripts/check-imports.js`);
  for (const entry of part ? found : []) {
    const breach = breachOfLayers(part, entry);
    if (breach) breaches.push(`${file}:${entry.line} - ${breach}`);
  }
}

// A map is iterated in the order of insertion, additions included, so each route is a shortest one.
const routes = new Map([["index.ts", "index.ts"]]);
for (const [file, route] of routes) {
  for (const entry of imports.get(file) ?? []) {
    const breach = breachOfMainEntry(entry);
    if (breach) breaches.push(`${file}:${entry.line} - ${breach} (reached by ${route})`);
    if (entry.target && !routes.has(entry.target)) routes.set(entry.target, `${route} > ${entry.target}`);
  }
}

for (const breach of breaches) console.error(breach);
if (breaches.length > 0) process.exitCode = 1;
else console.log(`The imports of ${imports.size} files are in order.`);
