// Checks the README, the changelog and docs/*.md against the built package: each `ts` block compiles, each relative
// link resolves in the installed package, and each export is in a "Reference" table.
// Usage: npm run check:docs [-- folder that holds the pages]
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { compileBlocks } from "./docs/compile-blocks.js";
import { exportedNames } from "./docs/exported-names.js";
import { readPage } from "./docs/read-page.js";

const checkout = join(import.meta.dirname, "..");
const root = process.argv[2] ?? checkout;
const manifest = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8")) as {
  name: string;
  exports: object;
  files: string[];
};
const entryPoints = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => posix.join(manifest.name, path));

const pages = new Map(
  ["README.md", "CHANGELOG.md", ...readdirSync(join(root, "docs")).map((file) => `docs/${file}`)]
    .filter((page) => page.endsWith(".md") && existsSync(join(root, page)))
    .map((page) => [page, readPage(join(root, page))]),
);

/** npm adds the last two to `files`. */
const installed = [...manifest.files, "README.md", "LICENSE"];

function linkProblem(page: string, href: string): string | undefined {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(href)) return undefined;
  const [path, anchor] = href.split("#").map(decodeURIComponent);
  const target = path ? posix.join(posix.dirname(page), path) : page;
  if (!existsSync(join(root, target))) return `there is no ${target}`;
  if (!installed.includes(target.split("/")[0] ?? "")) return `${target} is not in the installed package`;
  if (anchor && pages.get(target)?.anchors.has(anchor) === false) return `${target} has no such heading`;
  return undefined;
}

if (!existsSync(join(checkout, "dist"))) {
  console.error("The package is not built. Run `npm run build` first.");
  process.exit(1);
}

// Inside the checkout, "toolcrib" resolves through the `exports` of package.json, as it does for a user.
mkdirSync(join(checkout, "build"), { recursive: true });
const folder = mkdtempSync(join(checkout, "build", "docs-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const errors = compileBlocks(pages, folder);

for (const [page, { links }] of pages) {
  for (const { href, line } of links) {
    const problem = linkProblem(page, href);
    if (problem) errors.push(`${page}:${line} - error: the link ${href} is broken: ${problem}.`);
  }
}

const referenced = new Set([...pages.values()].flatMap((page) => page.referenced));
const exports = exportedNames(checkout, entryPoints);
for (const [entry, names] of exports) {
  if (!names) errors.push(`package.json - error: the entry point ${entry} has no types.`);
  const missing = (names ?? []).filter((name) => !referenced.has(name)).map((name) => `\`${name}\``);
  if (missing.length > 0) errors.push(`${entry} - error: no "Reference" table names ${missing.join(", ")}.`);
}

for (const error of errors) console.error(error);
if (errors.length > 0) process.exitCode = 1;
else
  console.log(
    `The blocks and links of ${pages.size} pages are in order, and all ${[...exports.values()].flat().length} exports are listed.`,
  );
