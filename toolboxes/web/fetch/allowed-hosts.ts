import { isIPv6 } from "node:net";

/** An entry of `allowHosts`. Without a port, it stands for all of them. */
export interface AllowedHost {
  host: string;
  port: number | undefined;
}

/** Reads `host` or `host:port`, with the host spelled as a parsed URL would spell it. */
export function parseAllowedHost(entry: unknown): AllowedHost | undefined {
  if (typeof entry !== "string" || /[\s/\\?#@*]/.test(entry)) return undefined;
  const authority = isIPv6(entry) ? `[${entry}]` : entry;
  if (!URL.canParse(`http://${authority}`)) return undefined;
  // Read from the text, because a URL forgets its scheme's default port.
  const port = /:(\d+)$/.exec(authority)?.[1];
  return {
    host: hostOf(new URL(`http://${authority}`)),
    port: port === undefined ? undefined : Number(port),
  };
}

/** Whether the URL's own host is listed. What it resolves to plays no part. */
export function isAllowed(url: URL, allowed: readonly AllowedHost[]): boolean {
  const port = Number(url.port || (url.protocol === "https:" ? 443 : 80));
  return allowed.some((entry) => entry.host === hostOf(url) && (entry.port ?? port) === port);
}

function hostOf(url: URL): string {
  return url.hostname.replace(/\.$/, "");
}
