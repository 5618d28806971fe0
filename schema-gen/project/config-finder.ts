import { dirname } from "node:path";
import { ts } from "../compiler.js";
import { configAt, configsAbove } from "./config-paths.js";
import type { FileCache } from "./file-cache.js";
import { canonicalPath } from "./paths.js";
import { defaultConfig, readConfig, type ProjectConfig } from "./project-config.js";

/** Finds the tsconfig that applies to a file. It caches what it reads, so make a new one when a tsconfig may have changed. */
export class ConfigFinder {
  readonly #configs = new Map<string, ProjectConfig>();

  constructor(
    readonly cache: FileCache,
    private readonly cwd: string,
  ) {}

  /** A tsconfig, or a folder's, followed by all that it refers to. */
  withReferences(fileOrFolder: string): ProjectConfig[] {
    const found = new Set<ProjectConfig>();
    const visit = (path: string): void => {
      const config = this.#once(canonicalPath(path), (file) => readConfig(file, this.cache));
      if (found.has(config)) return;
      found.add(config);
      for (const reference of config.references) visit(ts.resolveProjectReferencePath(reference));
    };
    visit(configAt(fileOrFolder));
    return [...found];
  }

  /** The nearest tsconfig that lists `file`, itself or through a reference. */
  listing(file: string): ProjectConfig | undefined {
    for (const path of configsAbove(dirname(file))) {
      const config = this.withReferences(path).find(({ files }) => files.has(file));
      if (config) return config;
    }
    return undefined;
  }

  /** The config to read `file` with, even if none lists it. */
  owning(file: string): ProjectConfig {
    const [nearest] = configsAbove(dirname(file));
    const config = this.listing(file) ?? (nearest && fallbackConfig(this.withReferences(nearest)));
    return config || this.#once(this.cwd, (folder) => defaultConfig(folder, false));
  }

  #once(path: string, read: (path: string) => ProjectConfig): ProjectConfig {
    const config = this.#configs.get(path) ?? read(path);
    this.#configs.set(path, config);
    return config;
  }
}

/** Of a tsconfig and its references, the one for a file that none lists. A tsconfig with only references has no useful options. */
export function fallbackConfig(configs: readonly ProjectConfig[]): ProjectConfig | undefined {
  return configs.find(({ files }) => files.size > 0) ?? configs[0];
}
