import { existsSync } from "node:fs";
import {
  createUnplugin,
  type UnpluginBuildContext,
  type UnpluginContext,
  type UnpluginOptions,
} from "unplugin";
import { toMessage } from "./bundlers/messages.js";
import { ViteWatcher, type ViteServer } from "./bundlers/vite-watcher.js";
import { watchedPaths } from "./bundlers/watched-paths.js";
import { addLoader } from "./bundlers/webpack-rule.js";
import type { SourceMap } from "./output.js";
import { isProjectScript, SCRIPT_FILE, transformFile, type Transformed } from "./transform.js";

/** A plugin for Vite or Rollup. */
export interface RollupPlugin {
  name: string;
}

/** A plugin for esbuild or `Bun.build`. */
export interface EsbuildPlugin {
  name: string;
  setup(build: unknown): void | Promise<void>;
}

/** A plugin for webpack or Rspack. */
export interface WebpackPlugin {
  apply(compiler: unknown): void;
}

/** The plugin for each bundler. These types are our own, because unplugin's need every bundler installed. */
export interface ToolcribPlugins {
  /** For Vite and Vitest. */
  vite(): RollupPlugin;
  rollup(): RollupPlugin;
  esbuild(): EsbuildPlugin;
  /** For `Bun.build`. */
  bun(): EsbuildPlugin;
  webpack(): WebpackPlugin;
  rspack(): WebpackPlugin;
}

/** Vite's queries that ask for a file's text or address, and not for its code. */
const NOT_CODE = /[?&](?:raw|url|worker|sharedworker)(?:&|$)/;

interface VitestContext {
  experimental_defineCacheKeyGenerator?: (keyOf: (module: { id: string }) => false | undefined) => void;
}

/** The source file of the user's that a module id names, if it names one. */
function pathOf(id: string): string | undefined {
  const path = id.replace(/\?.*/, "");
  return !id.includes("\0") && !NOT_CODE.test(id) && isProjectScript(path) && existsSync(path)
    ? path
    : undefined;
}

/** The paths where the compiler looked for a module in vain. A new file there changes what an import means. */
function missingScripts({ inputs }: Transformed): string[] {
  return watchedPaths(inputs()).missing.filter((path) => SCRIPT_FILE.test(path));
}

function createPlugin(framework: string): UnpluginOptions {
  if (framework === "webpack" || framework === "rspack") {
    // unplugin's own loaders cannot depend on a folder or on a missing file, and Turbopack needs a loader anyway.
    const apply = ({ options }: { options: object }): void => addLoader(options);
    return { name: "toolcrib", webpack: apply, rspack: apply };
  }
  let buildStart: number | undefined;
  let watcher: ViteWatcher | undefined;

  // `load`, not `transform`: @rollup/plugin-typescript removes the types while it loads a file.
  function load(
    this: UnpluginBuildContext & UnpluginContext,
    id: string,
  ): { code: string; map?: SourceMap } | null {
    const path = pathOf(id);
    if (path === undefined) return null;
    const result = transformFile(path, "preserve", watcher ? undefined : buildStart);
    const { output, errors, warnings, dependencies } = result;
    if (watcher) watcher.track(path, result);
    else for (const file of [...dependencies, ...missingScripts(result)]) this.addWatchFile(file);

    for (const warning of warnings) this.warn(toMessage([warning]));
    // esbuild collects errors, while the others throw at the first.
    for (const group of framework === "esbuild" ? errors.map((error) => [error]) : [errors]) {
      if (group.length > 0) this.error(toMessage(group));
    }
    if (output) return { code: output.code, map: { ...output.map } };
    // unplugin drops the errors and the watched files of a load that gives no code.
    return errors.length > 0 ? { code: "" } : null;
  }

  const first = { order: "pre", handler: load } as const;
  return {
    name: "toolcrib",
    enforce: "pre",
    buildStart: () => void (buildStart = performance.now()),
    load,
    esbuild: { onLoadFilter: SCRIPT_FILE },
    rollup: { load: first },
    vite: {
      load: first,
      // Vitest's `fsModuleCache` keys a module by its own text, which does not cover the types that it imports.
      configureVitest({ experimental_defineCacheKeyGenerator: defineKey }: VitestContext) {
        defineKey?.(({ id }) => {
          const path = pathOf(id);
          return path && transformFile(path, "preserve").dependencies.length > 0 ? false : undefined;
        });
      },
      configureServer: (server: ViteServer) => void (watcher = new ViteWatcher(server)),
    },
  } as UnpluginOptions;
}

/** Gives `@toolbox` classes, `functionTool` and `schemaOf` their schemas while a bundler builds. */
const toolcrib = createUnplugin((_options, { framework }) => createPlugin(framework)) as ToolcribPlugins;

export default toolcrib;

// With these, `require("toolcrib/plugin").webpack()` works without `.default`.
export const { vite, rollup, esbuild, bun, webpack, rspack } = toolcrib;
