/**
 * The lowest version of each optional peer that works. The ranges in package.json stay `*`: with a narrower one,
 * npm would refuse to install toolcrib beside an old SDK that the project never passes to it.
 */
export const LOWEST_PEERS = {
  "@anthropic-ai/sdk": "0.14.0",
  "@google/genai": "1.7.0",
  "@langchain/core": "1.0.0",
  "@modelcontextprotocol/client": "2.0.0",
  "@modelcontextprotocol/node": "2.0.0",
  "@modelcontextprotocol/server": "2.5.0",
  "@nestjs/core": "11.0.0",
  "@openai/agents": "0.2.0",
  "@temporalio/activity": "1.13.0",
  ai: "6.0.0",
  openai: "4.87.0",
};

/** The name of an optional peer. */
export type Peer = keyof typeof LOWEST_PEERS;

/** The version that toolcrib would import, or nothing where that cannot be known, as in a browser or a bundle. */
function installedVersion(name: Peer): string | undefined {
  try {
    // Not imported, so that this file also loads where Node's modules do not exist.
    const { existsSync, readFileSync } = process.getBuiltinModule("node:fs");
    const folders = process
      .getBuiltinModule("node:module")
      .createRequire(import.meta.url)
      .resolve.paths(name);
    // Several of these packages do not export their package.json.
    const file = folders?.map((folder) => `${folder}/${name}/package.json`).find((path) => existsSync(path));
    return file && (JSON.parse(readFileSync(file, "utf8")) as { version: string }).version;
  } catch {
    return undefined;
  }
}

const versions = new Map<Peer, string | undefined>();

/** Throws if the installed version of `name` is too old for `feature`. */
export function checkPeer(feature: string, name: Peer): void {
  if (!versions.has(name)) versions.set(name, installedVersion(name));
  const version = versions.get(name);
  const lowest = LOWEST_PEERS[name];
  if (!version || version.localeCompare(lowest, "en", { numeric: true }) >= 0) return;
  const message = `${feature} needs ${name} ${lowest} or later, but ${version} is installed. Upgrade it with:\n  npm install ${name}@latest`;
  throw Object.assign(new Error(message), { code: "TOOLCRIB_MISSING_PEER" });
}
