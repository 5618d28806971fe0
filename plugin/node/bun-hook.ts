import { readFileSync } from "node:fs";
import { compileOrThrow } from "../compile-or-throw.js";
import { withInlineMap } from "../output.js";

interface BunBuilder {
  onLoad(
    options: { filter: RegExp },
    load: (file: { path: string }) => { contents: string; loader: string },
  ): void;
}

/** The part of Bun's global object that is used here. */
export interface BunRuntime {
  plugin(plugin: { name: string; setup(build: BunBuilder): void }): void;
}

/** TypeScript outside `node_modules`. Bun loads all that a plugin returns as an ES module, which rules out `.cts`. */
const FILTER = /^(?!.*[\\/]node_modules[\\/]).*\.(?:m?ts|tsx)$/;

/** Bun compiles TypeScript itself, and keeps line numbers only then. So it gets the source with the schemas added. */
export function registerInBun(bun: BunRuntime): void {
  bun.plugin({
    name: "toolcrib",
    setup(build) {
      build.onLoad({ filter: FILTER }, ({ path }) => {
        const { output } = compileOrThrow(path, "source");
        const contents = output ? withInlineMap(output) : readFileSync(path, "utf8");
        return { contents, loader: path.endsWith("x") ? "tsx" : "ts" };
      });
    },
  });
}
