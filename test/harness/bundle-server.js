// Tests start this MCP server dozens of times, and as one file it starts faster.
import { build } from "esbuild";
import { join } from "node:path";

await build({
  entryPoints: [join(import.meta.dirname, "../mcp/fixtures/our-server.js")],
  tsconfig: join(import.meta.dirname, "tsconfig.json"),
  bundle: true,
  platform: "node",
  format: "esm",
  outfile: process.argv[2],
});
