import { randomUUID } from "node:crypto";
import { STORAGE_MODULE } from "./bundlers/class-transformer.js";
import { RUN_VARIABLE, type TurbopackOptions } from "./bundlers/turbopack.js";
import { addLoader, LOADER, type WebpackConfig } from "./bundlers/webpack-rule.js";

/** The part of Next.js's configuration that is used here. */
interface NextConfig {
  outputFileTracingRoot?: string;
  turbopack?: { root?: string; rules?: Record<string, unknown> };
  webpack?: ((config: WebpackConfig, context: unknown) => WebpackConfig) | null;
}

/** A glob that no rule of the user's is likely to have as its key. */
const SCRIPTS = "*.{ts,tsx,mts,cts,js,jsx,mjs,cjs}";

/** Adds toolcrib to a Next.js configuration, or to a function that returns one, for Turbopack and for webpack. */
export function withToolcrib<Config extends object>(config: Config = {} as Config): Config {
  if (typeof config === "function") {
    const make = config as (...args: unknown[]) => object | Promise<object>;
    return (async (...args: unknown[]) => withToolcrib(await make(...args))) as Config;
  }
  if (config instanceof Promise) return config.then(withToolcrib) as Config;
  const { turbopack, webpack, outputFileTracingRoot } = config as NextConfig;
  process.env[RUN_VARIABLE] ??= randomUUID();
  const options: TurbopackOptions = { root: outputFileTracingRoot ?? turbopack?.root ?? null };
  const rule = {
    condition: { any: [{ not: "foreign" }, { path: STORAGE_MODULE }] },
    loaders: [{ loader: LOADER, options: { turbopack: options } }],
  };
  const rules = { ...turbopack?.rules, [SCRIPTS]: [turbopack?.rules?.[SCRIPTS] ?? [], rule].flat() };
  return {
    ...config,
    turbopack: { ...turbopack, rules },
    webpack(given: WebpackConfig, context: unknown): WebpackConfig {
      const result = webpack ? webpack(given, context) : given;
      addLoader(result);
      return result;
    },
  };
}
