import { createUnplugin, type UnpluginOptions } from "unplugin";
import { modulePlugin } from "./bundlers/module-plugin.js";
import { addLoader } from "./bundlers/webpack-rule.js";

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

function createPlugin(framework: string): UnpluginOptions {
  if (framework !== "webpack" && framework !== "rspack") return modulePlugin(framework);
  // unplugin's own loaders cannot depend on a folder or on a missing file, and Turbopack needs a loader anyway.
  const apply = ({ options }: { options: object }): void => addLoader(options);
  return { name: "toolcrib", webpack: apply, rspack: apply };
}

/** Gives `@toolbox` classes, `functionTool` and `schemaOf` their schemas while a bundler builds. */
const toolcrib = createUnplugin((_options, { framework }) => createPlugin(framework)) as ToolcribPlugins;

export default toolcrib;

// With these, `require("toolcrib/plugin").webpack()` works without `.default`.
export const { vite, rollup, esbuild, bun, webpack, rspack } = toolcrib;
