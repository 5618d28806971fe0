import { availableParallelism } from "node:os";

const COMPILERS = "(?:esbuild|ts-json-schema-generator)/";

export default {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testPathIgnorePatterns: ["/node_modules/", "/fixtures/"],
  modulePathIgnorePatterns: ["/fixtures/.*package\\.json$"],
  // One more than there are cores, because many tests wait for a timer or a child process.
  maxWorkers: availableParallelism() + 1,
  // A worker keeps the ES modules of every file that it has run.
  workerIdleMemoryLimit: "2GB",
  // Generous, because many tests start a compiler or a child process. No test measures time with it.
  testTimeout: 120_000,
  extensionsToTreatAsEsm: [".ts"],
  testEnvironment: "<rootDir>/test/harness/environment.js",
  testSequencer: "<rootDir>/test/harness/sequencer.js",
  globalSetup: "<rootDir>/test/harness/set-up.js",
  moduleNameMapper: {
    "^(\\.{1,2}/.*)\\.js$": ["$1.js", "$1.ts"],
  },
  transformIgnorePatterns: [`/node_modules/(?!${COMPILERS})`],
  transform: {
    [`/node_modules/${COMPILERS}.*\\.js$`]: "<rootDir>/test/harness/load-outside.cjs",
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
