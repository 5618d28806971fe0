// Each `ts` block compiles, each relative link resolves in the installed package, and each export is in a
// "Reference" table.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { compileBlocks } from "./compile-blocks.js";
import { exportedNames } from "./exported-names.js";
import { readPage, type Page } from "./read-page.js";

const checkout = join(import.meta.dirname, "../..");
const manifest = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8")) as {
  name: string;
  exports: object;
  files: string[];
};
const entryPoints = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => posix.join(manifest.name, path));

/** npm adds the last two to `files`. */
const installed = [...manifest.files, "README.md", "LICENSE"];

function linkProblem(root: string, pages: Map<string, Page>, page: string, href: string): string | undefined {
  if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(href)) return undefined;
  const [path, anchor] = href.split("#").map(decodeURIComponent);
  const target = path ? posix.join(posix.dirname(page), path) : page;
  if (!existsSync(join(root, target))) return `there is no ${target}`;
  if (!installed.includes(target.split("/")[0] ?? "")) return `${target} is not in the installed package`;
  if (anchor && pages.get(target)?.anchors.has(anchor) === false) return `${target} has no such heading`;
  return undefined;
}

/** The errors in the pages under `root`, and how many pages and exports were checked. */
export async function checkPages(
  root = checkout,
): Promise<{ errors: string[]; pages: number; exports: number }> {
  const pages = new Map(
    ["README.md", "CHANGELOG.md", ...readdirSync(join(root, "docs")).map((file) => `docs/${file}`)]
      .filter((page) => page.endsWith(".md") && existsSync(join(root, page)))
      .map((page) => [page, readPage(join(root, page))]),
  );
  const errors = await compileBlocks(pages, checkout);

  for (const [page, { links }] of pages) {
    for (const { href, line } of links) {
      const problem = linkProblem(root, pages, page, href);
      if (problem) errors.push(`${page}:${line} - error: the link ${href} is broken: ${problem}.`);
    }
  }

  const referenced = new Set([...pages.values()].flatMap((page) => page.referenced));
  const exports = exportedNames(checkout, entryPoints);
  for (const [entry, names] of exports) {
    if (!names) errors.push(`package.json - error: the entry point ${entry} has no types.`);
    const missing = (names ?? []).filter((name) => !referenced.has(name)).map((name) => `\`${name}\``);
    if (missing.length > 0)
      errors.push(`${entry} - error: no "Reference" table names ${missing.join(", ")}.`);
  }
  return { errors, pages: pages.size, exports: [...exports.values()].flat().length };
}
