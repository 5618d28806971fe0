import { fileURLToPath } from "node:url";
import { filtered, type ToolBox } from "toolcrib";
import { connectMcp, serveHttp } from "toolcrib/mcp";
import { Stock } from "./stock.js";

const names = (box: ToolBox): string =>
  box
    .definitions()
    .map((tool) => tool.name)
    .join(", ");

// Over stdio: start server.ts as a child process, with the loader that runs this file.
const child = await connectMcp({
  command: process.execPath,
  args: [...process.execArgv, fileURLToPath(new URL("server.ts", import.meta.url))],
  env: { TSX_TSCONFIG_PATH: process.env.TSX_TSCONFIG_PATH },
});
console.log(`tools: ${names(child)}`);
console.log(`repaired: ${(await child.call("take", "{part: 'bolt', amount: '5'}")).text}`);
console.log(`refused: ${(await child.call("take", { part: "nut", amount: 99 })).text}`);
await child.call(
  "count",
  {},
  { onProgress: ({ progress, total }) => console.log(`progress: ${progress}/${total}`) },
);
await child.close();

// Over HTTP: the token decides who the caller is, and so which tools there are.
const stock = new Stock();
const readOnly = filtered(stock, (tool) => tool.annotations?.readOnly === true);
const roles = new Map([
  ["Bearer clerk-token", "clerk"],
  ["Bearer auditor-token", "auditor"],
]);
const server = await serveHttp((role: string) => (role === "clerk" ? stock : readOnly), {
  authenticate: (request) => roles.get(request.headers.get("authorization") ?? ""),
});
for (const [authorization, role] of roles) {
  const remote = await connectMcp({ url: server.url, headers: { authorization } });
  console.log(`${role} sees: ${names(remote)}`);
  await remote.close();
}
await connectMcp({ url: server.url }).catch((error: Error) => console.log(`no token: ${error.message}`));
await server.close();
