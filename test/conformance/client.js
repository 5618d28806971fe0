// The client that the suite starts for each client scenario: `connectMcp` of the built package.
import { auth } from "@modelcontextprotocol/client";
import { connectMcp } from "../../dist/esm/src/mcp/index.js";

const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const protocol = process.env.MCP_CONFORMANCE_PROTOCOL_VERSION === "2026-07-28" ? "modern" : "legacy";

/** An OAuth client whose user consents at once: the suite's authorization endpoint redirects without a login. */
function browserProvider() {
  const redirectUrl = "http://localhost:3000/callback";
  const saved = {
    client: context.client_id && { client_id: context.client_id, client_secret: context.client_secret },
  };
  const provider = {
    redirectUrl,
    clientMetadata: { client_name: "toolcrib", redirect_uris: [redirectUrl] },
    clientInformation: () => saved.client,
    saveClientInformation: (client) => void (saved.client = client),
    tokens: () => saved.tokens,
    saveTokens: (tokens) => void (saved.tokens = tokens),
    codeVerifier: () => saved.verifier,
    saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
    discoveryState: () => saved.discovery,
    saveDiscoveryState: (discovery) => void (saved.discovery = discovery),
    async redirectToAuthorization(target) {
      const response = await fetch(target, { redirect: "manual" });
      const { code, iss } = Object.fromEntries(new URL(response.headers.get("location")).searchParams);
      await auth(provider, { serverUrl: url, authorizationCode: code, iss });
    },
  };
  return provider;
}

const authProvider = scenario.startsWith("auth/") ? browserProvider() : undefined;
const options = { url, protocol, authProvider, onElicit: () => ({ action: "accept" }) };
// The first attempt ends at the redirect, as it does while a real user signs in.
const box = await connectMcp(options).catch((error) => {
  if (error.code === "MCP_UNAUTHORIZED") return connectMcp(options);
  throw error;
});

const EXAMPLES = { number: 2, integer: 2, string: "text", boolean: true, object: {} };
function exampleCall({ name, parameters: { properties = {}, required = [] } }) {
  return {
    name,
    arguments: Object.fromEntries(required.map((key) => [key, EXAMPLES[properties[key].type]])),
  };
}

for (const call of context.toolCalls ?? box.definitions().map(exampleCall)) {
  const result = await box.call(call.name, call.arguments);
  // A tool that needs more scopes sends the user to sign in again.
  if (result.error?.cause?.code === "MCP_UNAUTHORIZED") await box.call(call.name, call.arguments);
}
await box.close();
