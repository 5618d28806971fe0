import { existsSync, readFileSync } from "node:fs";
import type { UnpluginBuildContext, UnpluginContext, UnpluginOptions } from "unplugin";
import { freshNow, type Freshness } from "../cache/freshness.js";
import type { SourceMap } from "../output.js";
import { isProjectScript, SCRIPT_FILE, transformFile, type Transformed } from "../transform.js";
import { changedSourceError } from "./changed-source.js";
import { announceStorage, STORAGE_MODULE } from "./class-transformer.js";
import { keepTypesCurrent } from "./keep-types.js";
import { toMessage } from "./messages.js";
import { ViteWatcher, type ViteServer } from "./vite-watcher.js";
import { typeSources, watchedPaths } from "./watched-paths.js";

type Context = UnpluginBuildContext & UnpluginContext;
type Code = { code: string; map?: SourceMap } | null;

type DefineCacheKey = (keyOf: (module: { id: string }) => false | undefined) => void;

interface VitestContext {
  defineCacheKeyGenerator?: DefineCacheKey;
  /** Its name before Vitest 5. */
  experimental_defineCacheKeyGenerator?: DefineCacheKey;
}

/** Vite's queries that ask for a file's text or address, and not for its code. */
const NOT_CODE = /[?&](?:raw|url|worker|sharedworker)(?:&|$)/;

/** The plugin for the bundlers that have a `load` hook: Vite, Rollup, esbuild and Bun. */
export function modulePlugin(framework: string): UnpluginOptions {
  let freshness: Freshness | undefined;
  let watcher: ViteWatcher | undefined;

  function report(context: Context, { output, errors, warnings }: Transformed): Code {
    for (const warning of warnings) context.warn(toMessage([warning]));
    // esbuild collects errors, while the others throw at the first.
    for (const group of framework === "esbuild" ? errors.map((error) => [error]) : [errors]) {
      if (group.length > 0) context.error(toMessage(group));
    }
    if (output) return { code: output.code, map: { ...output.map } };
    // unplugin drops the errors and the watched files of a load that gives no code.
    return errors.length > 0 ? { code: "" } : null;
  }

  // A build uses `load`, because @rollup/plugin-typescript removes the types while it loads a file.
  function load(this: Context, id: string): Code {
    if (STORAGE_MODULE.test(id) && !id.includes("\0"))
      return { code: announceStorage(id, readFileSync(id, "utf8")) };
    const path = !watcher && pathOf(id);
    if (!path) return null;
    const result = transformFile(path, "preserve", freshness);
    keepTypesCurrent(result, freshness);
    const inputs = result.inputs();
    // A new file where the compiler found none changes what an import resolves to.
    const missing = watchedPaths(inputs).missing.filter((each) => SCRIPT_FILE.test(each));
    for (const file of [...typeSources(inputs), ...missing]) this.addWatchFile(file);
    return report(this, result);
  }

  // Vite's server uses `transform`, because Vite applies `server.fs.allow` only to the files that it loads itself.
  function transform(this: Context, code: string, id: string): Code {
    const path = watcher && pathOf(id);
    if (!path) return null;
    const result = transformFile(path, "preserve");
    keepTypesCurrent(result);
    watcher?.track(path, result);
    const conflict = result.output && changedSourceError(path, code);
    return report(this, conflict ? { ...result, errors: [conflict] } : result);
  }

  return {
    name: "toolcrib",
    enforce: "pre",
    buildStart: () => void (freshness = freshNow()),
    load,
    esbuild: { onLoadFilter: SCRIPT_FILE },
    rollup: { load: { order: "pre", handler: load } },
    vite: {
      load: { order: "pre", handler: load },
      transform: { order: "pre", handler: transform },
      configureServer: (server: ViteServer) => void (watcher = new ViteWatcher(server)),
      configureVitest: bypassModuleCache,
    },
  } as UnpluginOptions;
}

/** Vitest's `fsModuleCache` keys a module by its own text, which does not cover the types that it imports. */
function bypassModuleCache(vitest: VitestContext): void {
  const define = vitest.defineCacheKeyGenerator ?? vitest.experimental_defineCacheKeyGenerator;
  define?.(({ id }) => {
    const path = pathOf(id);
    return path && transformFile(path, "preserve").usesTypes ? false : undefined;
  });
}

/** The source file of the user's that a module id names, if it names one. */
function pathOf(id: string): string | undefined {
  const path = id.replace(/\?.*/, "");
  const isCode = !id.includes("\0") && !NOT_CODE.test(id);
  return isCode && isProjectScript(path) && existsSync(path) ? path : undefined;
}
