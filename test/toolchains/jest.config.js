// These tests install over 1 GB of tools, so they are not part of `npm test`. Run `npm run test:toolchains`.
export default {
  testMatch: ["<rootDir>/*.test.js"],
  modulePathIgnorePatterns: ["/fixtures/"],
  transform: {},
  globalSetup: "./set-up.js",
  globalTeardown: "./tear-down.js",
  // The workers only wait for other processes.
  maxWorkers: "100%",
  // Generous, for a slow registry. No test measures time with it.
  testTimeout: 600_000,
};
