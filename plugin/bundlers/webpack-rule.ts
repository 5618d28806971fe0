import { builtFile } from "../own-package.js";
import { SCRIPT_FILE } from "../transform.js";
import { STORAGE_MODULE } from "./class-transformer.js";

/** The loader for webpack, Rspack and Turbopack. */
export const LOADER = builtFile("cjs/plugin/webpack-loader.js");

/** The part of a webpack or Rspack configuration that is used here. */
export interface WebpackConfig {
  module?: { rules?: unknown[] };
}

/** Adds the loader so that it runs first: loaders run from the last `pre` rule to the first normal one. */
export function addLoader(config: WebpackConfig): void {
  const rule = { test: SCRIPT_FILE, exclude: /[\\/]node_modules[\\/]/, enforce: "pre", loader: LOADER };
  config.module ??= {};
  (config.module.rules ??= []).push(
    { ...rule, resourceQuery: { not: [/^\?raw$/] } },
    { test: STORAGE_MODULE, loader: LOADER },
  );
}
