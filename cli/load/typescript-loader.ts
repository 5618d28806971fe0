import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { missingPeer } from "../../src/mcp/missing-peer.js";

function nearestTsconfig(folder: string): string | undefined {
  const file = join(folder, "tsconfig.json");
  if (existsSync(file)) return file;
  return dirname(folder) === folder ? undefined : nearestTsconfig(dirname(folder));
}

/** The project's own tsx comes first: under pnpm or npx, this package cannot see it. */
function requireWithTsx(file: string): NodeJS.Require {
  let failure: unknown;
  for (const from of [file, join(process.cwd(), "package.json"), import.meta.url]) {
    const require = createRequire(from);
    try {
      require.resolve("tsx/package.json");
      return require;
    } catch (error) {
      failure = error;
    }
  }
  return missingPeer(`Loading ${basename(file)}`, "tsx")(failure);
}

/** The CommonJS build of this API cannot find its own hooks, and Node resolves for `import` only from this file. */
async function importEsmApi(require: NodeJS.Require): Promise<typeof import("tsx/esm/api")> {
  const manifest = require.resolve("tsx/package.json");
  const { exports } = require(manifest) as { exports: { "./esm/api": { import: { default: string } } } };
  return import(new URL(exports["./esm/api"].import.default, pathToFileURL(manifest)).href);
}

/** Finds tsx, and gives the function that makes Node able to load `file`, as ESM or as CommonJS. */
export function typescriptLoader(file: string): () => Promise<void> {
  const require = requireWithTsx(file);
  return async () => {
    const esm = await importEsmApi(require);
    const tsconfig = nearestTsconfig(dirname(file));
    // tsx's CommonJS half takes no options, and would look in the working directory.
    const before = process.env.TSX_TSCONFIG_PATH;
    if (tsconfig) process.env.TSX_TSCONFIG_PATH = tsconfig;
    (require("tsx/cjs/api") as typeof import("tsx/cjs/api")).register();
    esm.register({ tsconfig: tsconfig ?? false });
    if (before === undefined) delete process.env.TSX_TSCONFIG_PATH;
    else process.env.TSX_TSCONFIG_PATH = before;
  };
}
