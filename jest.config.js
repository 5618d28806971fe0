import { readFileSync } from "node:fs";

const { paths } = JSON.parse(readFileSync(new URL("tsconfig.json", import.meta.url), "utf8")).compilerOptions;

export default {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testPathIgnorePatterns: ["/node_modules/", "/fixtures/"],
  modulePathIgnorePatterns: ["/fixtures/.*package\\.json$"],
  // The default leaves one core idle, and many tests only wait for a child process.
  maxWorkers: "100%",
  // A worker keeps the ES modules of every file that it has run.
  workerIdleMemoryLimit: "1GB",
  // Generous, because many tests start a compiler or a child process. No test measures time with it.
  testTimeout: 120_000,
  extensionsToTreatAsEsm: [".ts"],
  testEnvironment: "<rootDir>/test/environment.js",
  moduleNameMapper: {
    "^ts-json-schema-generator$": "<rootDir>/test/shared-compiler.cjs",
    ...Object.fromEntries(Object.entries(paths).map(([name, [file]]) => [`^${name}$`, `<rootDir>/${file}`])),
    "^(\\.{1,2}/.*)\\.js$": ["$1.js", "$1.ts"],
  },
  transform: {
    "\\.ts$": [
      "@swc/jest",
      {
        jsc: {
          target: "es2022",
          parser: { syntax: "typescript", decorators: true },
          transform: { decoratorVersion: "2022-03" },
        },
      },
    ],
  },
};
