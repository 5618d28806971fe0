// Starts the shop, and uses it through the official MCP client as two different users.
// Run it in this example's folder with: npm install && npm run demo
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { NestFactory } from "@nestjs/core";
import { ShopModule } from "./shop.module.js";

const app = await NestFactory.create(ShopModule, { logger: ["error"] });
await app.listen(0, "127.0.0.1");
const url = new URL("/mcp", await app.getUrl());

async function as(user: string, calls: [name: string, args: Record<string, unknown>][]): Promise<void> {
  const client = new Client({ name: "example", version: "1.0.0" });
  const requestInit = { headers: { authorization: `Bearer ${user}-key` } };
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  for (const [name, args] of calls) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    console.log(`${user} ${name} ${isError ? "failed" : "gave"}: ${text.replaceAll("\n", " ")}`);
  }
  await client.close();
}

console.log(`Without a key: ${(await fetch(url, { method: "POST" })).status}`);
await as("customer", [
  ["orders_place", { product: "Tea", quantity: 50 }],
  ["orders_place", { product: "Tea" }],
  ["orders_refund", { id: 1 }],
]);
await as("clerk", [
  ["orders_list", {}],
  ["orders_refund", { id: 2 }],
  ["orders_refund", { id: 1 }],
]);
await as("customer", [["orders_list", { status: "refunded" }]]);
await app.close();
