// @ts-check
// The rules of `npm run check:imports`, for dependency-cruiser. Type-only and dynamic imports count like any other.
import { readFileSync } from "node:fs";
import { builtinModules } from "node:module";

/** @import { IConfiguration, IForbiddenRuleType } from "dependency-cruiser" */

const MIDDLE = ["src/agent/", "src/dialects/", "src/display/"];
const CORE = [
  "src/toolbox/",
  "src/tool-types/",
  "src/call/",
  "src/output/",
  "src/arguments/",
  "src/schema/",
  "src/json/",
  "src/peers/",
];
/** Every other folder in src/ is an entry point to another system, such as src/mcp/. */
const OUTER = `(?!${[...MIDDLE, ...CORE].join("|")})src/[^/]+/`;

/** The layers, from the top. A folder may import itself and the layers below it, but no other folder in its layer. */
const LAYERS = [
  ["cli/", "plugin/"],
  ["index\\.ts$", "toolboxes/"],
  ["decorators/", "schema-gen/"],
  [OUTER],
  MIDDLE,
  ...CORE.map((folder) => [folder]),
];

/** What a folder may import besides. */
const EXCEPTIONS = {
  // The ready-made toolboxes import "toolcrib", as a user's would.
  "toolboxes/": ["index\\.ts$"],
  // `toolcrib list`, `call` and `serve` load TypeScript through the plugin's Node hook.
  "cli/": ["plugin/"],
  // `aiSdkModel` shares the providers' handling of replies.
  "src/frameworks/": ["src/providers/"],
  // Code mode searches large sets of tools.
  "src/code/": ["src/search/"],
  // The NestJS module serves MCP, and binds the `Injected` parameters of a route.
  "src/nest/": ["src/mcp/", "decorators/bind-parameters\\.ts$"],
};

const peers = Object.keys(JSON.parse(readFileSync("package.json", "utf8")).peerDependencies);
const COMPILERS = ["typescript", "ts-json-schema-generator"];

/** @type {(patterns: string[]) => string} */
const anyOf = (patterns) => `^(${patterns.join("|")})`;
/** A package, whether it is installed or not. @type {(names: string[]) => string} */
const packages = (names) => `(^|node_modules/)(${names.join("|")})(/|$)`;
const SOURCE = anyOf(LAYERS.flat());

/** @type {(name: string, from: object, to: object) => IForbiddenRuleType} */
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

/** @type {(folder: string, allowed: string[], except?: string[]) => IForbiddenRuleType} */
const onlyImports = (folder, allowed, except = []) =>
  forbid(
    "imports-point-down",
    { path: anyOf([folder]), ...(except.length > 0 && { pathNot: anyOf(except) }) },
    // "$1" is the importing file's own folder.
    {
      dependencyTypesNot: ["core"],
      couldNotResolve: false,
      pathNot: ["^$1", "node_modules/", ...allowed.map((path) => `^${path}`)],
    },
  );

/** @type {(folder: string) => string[]} */
const below = (folder) =>
  LAYERS.slice(LAYERS.findIndex((layer) => new RegExp(anyOf(layer)).test(folder)) + 1).flat();

/** @type {IConfiguration} */
export default {
  forbidden: [
    ...LAYERS.flatMap((layer, index) =>
      layer.map((folder) => onlyImports(folder, LAYERS.slice(index + 1).flat(), Object.keys(EXCEPTIONS))),
    ),
    ...Object.entries(EXCEPTIONS).map(([folder, more]) => onlyImports(folder, [...below(folder), ...more])),
    forbid("no-circles", { path: SOURCE }, { circular: true }),
    forbid("no-generator-in-toolboxes", { path: "^(toolboxes/|index\\.ts$)" }, { path: "^schema-gen/" }),
    forbid("no-missing-files", { path: SOURCE }, { couldNotResolve: true, path: "^\\." }),
    forbid(
      "reflect-metadata-in-decorators-only",
      { path: SOURCE, pathNot: "^decorators/" },
      { path: packages(["reflect-metadata"]) },
    ),
    forbid(
      "compiler-in-schema-gen-only",
      { path: SOURCE, pathNot: "^schema-gen/" },
      { path: packages(COMPILERS) },
    ),
    forbid(
      "main-entry-stays-light",
      { path: "^index\\.ts$" },
      {
        reachable: true,
        path: ["^node:", `^(${builtinModules.join("|")})$`, packages([...peers, ...COMPILERS])],
      },
    ),
  ],
  options: {
    doNotFollow: {
      path: "node_modules|^(?!index\\.ts$|(cli|plugin|toolboxes|decorators|schema-gen|src)(/|$))",
    },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "node", "default", "types"],
    },
  },
};
