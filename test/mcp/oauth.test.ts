import { describe, expect, test } from "@jest/globals";
import { ClientCredentialsProvider, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { jwtVerify, SignJWT } from "jose";
import { text } from "node:stream/consumers";
import { inspect } from "node:util";
import { connectMcp, createMcpHandler, serveHttp } from "toolcrib/mcp";
import { searchable } from "toolcrib/search";
import { closing, ERAS, listen, officialClient, post, tool } from "./support.js";

const key = new Uint8Array(32).fill(7);
const tools = [tool("whoami", (_args, { data }) => data), tool("wipe", () => "wiped")];

/** A protected endpoint, and an authorization server that grants any scope that it is asked for. */
async function deployment(options = {}) {
  const granted: string[] = [];
  const sign = (claims = {}, signingKey = key) =>
    new SignJWT({ iss: issuer, aud: url, sub: "ada", scope: "mcp", exp: Date.now() / 1000 + 600, ...claims })
      .setProtectedHeader({ alg: "HS256" })
      .sign(signingKey);
  const authorizationServer = await listen(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const [scope, aud] = [form.get("scope"), form.get("resource")];
    if (request.method === "POST") granted.push(scope);
    const body =
      request.method === "POST"
        ? { access_token: await sign({ scope, aud }), token_type: "Bearer", scope }
        : {
            issuer,
            authorization_endpoint: `${issuer}/authorize`,
            token_endpoint: `${issuer}/token`,
            response_types_supported: ["code"],
          };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const issuer = new URL(authorizationServer.url).origin;
  const { url } = await listen((request, response) => handler.node(request, response));
  const verifier = {
    async verifyAccessToken(token) {
      const { payload } = await jwtVerify(token, key, { issuer, audience: url });
      return {
        token,
        clientId: "app",
        scopes: payload.scope.split(" "),
        expiresAt: payload.exp,
        extra: payload,
      };
    },
  };
  const toolScopes = ({ name }) => (name === "wipe" ? ["admin"] : []);
  const oauth = { resource: url, issuer, verifier, requiredScopes: ["mcp"], toolScopes };
  const authenticate = (_request, token) => token.extra.sub !== "banned" && token.extra.sub;
  const handler = closing(await createMcpHandler(tools, { oauth, authenticate, onError() {}, ...options }));
  const send = async (token, name = "whoami") =>
    fetch(post(url, { authorization: `Bearer ${await token}` }, { name }));
  const authProvider = new ClientCredentialsProvider({
    clientId: "app",
    clientSecret: "secret",
    expectedIssuer: issuer,
  });
  return { url, issuer, oauth, sign, send, granted, authProvider };
}

describe.each(ERAS)("in the %s era", (era) => {
  test("the official client finds the issuer, gets a token, and gets more scopes for a tool", async () => {
    const { url, granted, authProvider } = await deployment();
    const client = await officialClient(
      era,
      new StreamableHTTPClientTransport(new URL(url), { authProvider }),
    );
    expect((await client.callTool({ name: "whoami" })).content[0].text).toBe("ada");
    expect((await client.callTool({ name: "wipe" })).content[0].text).toBe("wiped");
    expect(granted).toEqual(["mcp", "mcp admin"]);
  });

  test("connectMcp does the same through authProvider", async () => {
    const { url, granted, authProvider } = await deployment();
    const box = closing(await connectMcp({ url, protocol: era, authProvider }));
    expect([(await box.call("wipe")).text, granted]).toEqual(["wiped", ["mcp", "mcp admin"]]);
  });

  test("connectMcp explains a refused token, and never shows it", async () => {
    let isRevoked = false;
    const { url, sign } = await deployment({
      authenticate: (_request, { token }) =>
        !isRevoked || new Response(`${token} is revoked`, { status: 403 }),
    });
    const token = await sign();
    const errors: unknown[] = [];
    const box = closing(
      await connectMcp({
        url,
        protocol: era,
        authProvider: { token: async () => token },
        onError: (cause) => errors.push(cause),
      }),
    );
    expect((await box.call("wipe")).text).toBe("The MCP server refused access (HTTP 403)");
    isRevoked = true;
    await box.call("whoami");
    expect(inspect(errors)).toContain("[hidden] is revoked");
    await expect(
      connectMcp({ url, protocol: era, authProvider: { token: async () => "bad" } }),
    ).rejects.toMatchObject({ code: "MCP_UNAUTHORIZED" });
  });
});

test("a token that is not valid for this server gets a challenge that points to the metadata", async () => {
  const { url, issuer, sign, send } = await deployment();
  const metadataUrl = url.replace("/mcp", "/.well-known/oauth-protected-resource/mcp");
  const claims = [
    { exp: 1 },
    { exp: undefined },
    { aud: "https://other.example" },
    { iss: "https://other.example" },
    { sub: "banned" },
  ];
  for (const token of ["", "garbage", sign({}, new Uint8Array(32)), ...claims.map((one) => sign(one))]) {
    const { status, headers } = await send(token);
    expect([status, headers.get("www-authenticate")]).toEqual([
      401,
      expect.stringContaining(`resource_metadata="${metadataUrl}"`),
    ]);
  }
  expect(await (await fetch(metadataUrl)).json()).toEqual({
    resource: url,
    authorization_servers: [issuer],
    scopes_supported: ["mcp"],
  });
});

test("a token without a tool's scope gets 403 with the scopes to ask for, also in a batch", async () => {
  const { url, sign, send } = await deployment();
  const response = await send(sign(), "wipe");
  expect([response.status, response.headers.get("www-authenticate")]).toEqual([
    403,
    expect.stringMatching(/insufficient_scope.*scope="mcp admin"/),
  ]);
  const batch = ["whoami", "wipe"].map((name, id) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name },
  }));
  const request = post(url, { authorization: `Bearer ${await sign()}` });
  expect((await fetch(request, { body: JSON.stringify(batch) })).status).toBe(403);
});

test("a tool's scopes also hold behind call_tool", async () => {
  const { url, oauth, sign } = await deployment();
  const handler = await createMcpHandler(searchable(tools), { oauth });
  async function wipe(scope) {
    const headers = { authorization: `Bearer ${await sign({ scope })}` };
    return (
      await handler.fetch(post(url, headers, { name: "call_tool", arguments: { name: "wipe", args: {} } }))
    ).text();
  }
  expect(await wipe("mcp")).toContain("the access token lacks admin");
  expect(await wipe("mcp admin")).toContain("wiped");
});

test("serveHttp serves the metadata, and accepts the resource's host", async () => {
  const oauth = { ...(await deployment()).oauth, resource: "https://tools.example.com/mcp" };
  const { url } = closing(await serveHttp(tools, { oauth }));
  expect(await (await fetch(new URL("/.well-known/oauth-protected-resource/mcp", url))).json()).toMatchObject(
    { resource: oauth.resource },
  );
  expect((await (await createMcpHandler(tools, { oauth })).fetch(post(oauth.resource))).status).toBe(401);
});

test.each([
  { resource: undefined },
  { issuer: "auth.example.com" },
  { verifier() {} },
  { requiredScopes: "mcp" },
  { toolScopes: {} },
])("a server does not start with the oauth setting %p", async (change) => {
  const oauth = { ...(await deployment()).oauth, ...change };
  await expect(createMcpHandler(tools, { oauth })).rejects.toThrow(`oauth.${Object.keys(change)[0]}`);
});

test("a broader scope stands for those that it implies, and not the other way round", async () => {
  const { oauth, sign } = await deployment();
  const impliedScopes = { owner: ["admin"], admin: ["mcp", "owner"] };
  const { url } = closing(await serveHttp(tools, { oauth: { ...oauth, impliedScopes } }));
  const statusWith = async (scope) =>
    (await fetch(post(url, { authorization: `Bearer ${await sign({ scope })}` }, { name: "wipe" }))).status;
  expect([await statusWith("owner"), await statusWith("mcp")]).toEqual([200, 403]);
});
