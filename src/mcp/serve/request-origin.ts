import type * as Sdk from "@modelcontextprotocol/server";
import type { OriginOptions } from "./options.js";

/** A host as a URL spells it: in lower case, and with brackets round an IPv6 address. */
export function hostName(host: string): string {
  const bracketed = /^[\da-f.]*(:[\da-f.]*){2,}$/i.test(host) ? `[${host}]` : host;
  const url = URL.canParse(`http://${bracketed}`) ? new URL(`http://${bracketed}`) : undefined;
  if (url && !/[/*@?#]|:\d*$/.test(bracketed)) return url.hostname;
  throw new TypeError(
    `'${host}' is not a host name. Give one such as example.com, with no port or wildcard.`,
  );
}

function wholeOrigin(origin: string): string {
  if (!URL.canParse(origin) || origin.includes("*")) {
    throw new TypeError(
      `'${origin}' is not an origin. Give one such as https://example.com, with no wildcard.`,
    );
  }
  // `URL.origin` is "null" for the scheme of a browser extension.
  const { protocol, host } = new URL(origin);
  return `${protocol}//${host}`;
}

/** Gives the check against DNS rebinding and foreign web pages. It says why a request is refused, if it is. */
export function originCheck(
  sdk: typeof Sdk,
  options: OriginOptions,
): (request: Request) => string | undefined {
  const { allowedHosts = [], allowedOrigins = [] } = options;
  const hosts = [...sdk.localhostAllowedHostnames(), ...allowedHosts.map(hostName)];
  const origins = allowedOrigins.filter((entry) => entry.includes("://")).map(wholeOrigin);
  const originHosts = [
    ...sdk.localhostAllowedOrigins(),
    ...allowedOrigins.filter((entry) => !entry.includes("://")).map(hostName),
  ];
  return (request) => {
    // Under HTTP/2, and in a Request made by hand, only the URL names the host.
    const host = sdk.validateHostHeader(request.headers.get("host") ?? new URL(request.url).host, hosts);
    if (!host.ok) return `${host.message}. The server accepts other hosts through allowedHosts.`;
    const header = request.headers.get("origin");
    if (header !== null && origins.includes(header)) return undefined;
    const origin = sdk.validateOriginHeader(header, originHosts);
    return origin.ok
      ? undefined
      : `${origin.message}. The server accepts other origins through allowedOrigins.`;
  };
}
