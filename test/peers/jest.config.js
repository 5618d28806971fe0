import base from "../../jest.config.js";

/** Tests of what only newer versions have. The docs name each difference. */
const NOT_ON_THE_LOWEST = [
  "Gemini .* to the SDK's retries",
  "a response from Gemini has its id",
  "a failure to connect .*(a port that is closed|should be JSON)",
];

export default {
  ...base,
  rootDir: "../..",
  resolver: "<rootDir>/test/peers/resolver.cjs",
  testNamePattern: `^(?!${NOT_ON_THE_LOWEST.join("|")})`,
  testMatch: [
    "<rootDir>/test/providers/{agent-loop,anthropic,gemini,media,model-features,openai,own-loop,reported-replies}.test.ts",
    "<rootDir>/test/mcp/{add-to-server,connect-http,connect-stdio,serve-http,serve-tools}.test.ts",
    "<rootDir>/test/frameworks/any-version.test.ts",
  ],
};
