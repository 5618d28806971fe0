import dns from "node:dns";
import { isIP } from "node:net";
import { LLMError } from "toolcrib";
import { isAllowed, type AllowedHost } from "./allowed-hosts.js";
import { isPublicAddress } from "./is-public-address.js";

/** What decides where a request may go. */
export interface AddressRules {
  allowHosts: readonly AllowedHost[];
  resolve(hostname: string): Promise<readonly string[]> | readonly string[];
}

/** The addresses of a host, from the system's resolver. */
export async function systemResolve(hostname: string): Promise<string[]> {
  const answers = await dns.promises.lookup(hostname, { all: true });
  return answers.map(({ address }) => address);
}

/** Reads the URL that a model chose, or one that `from` redirects to. */
export function parseWebUrl(text: string, from?: URL): URL {
  const subject = from ? "The URL that the page redirects to" : "The URL";
  if (!URL.canParse(text, from?.href)) {
    throw new LLMError(
      `${subject} is not valid. Give a full http or https URL, such as https://example.com/page.`,
    );
  }
  const url = new URL(text, from);
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new LLMError(
      `${subject} is not allowed: only URLs that start with http:// or https:// can be fetched.`,
    );
  }
  if (url.username || url.password) {
    throw new LLMError(
      `${subject} is not allowed: it holds a user name or password. Use a URL without them.`,
    );
  }
  url.hash = "";
  return url;
}

/** The addresses to connect to for a URL. Throws if any is not public, since the connection may use any. */
export async function checkedAddresses(url: URL, rules: AddressRules): Promise<readonly string[]> {
  // The URL parser has already turned 2130706433, 0x7f.1 and similar forms into dotted decimal.
  const host = url.hostname.replace(/^\[(.*)\]$/, "$1");
  const addresses = isIP(host) ? [host] : await resolveName(host, rules);
  if (isAllowed(url, rules.allowHosts) || addresses.every(isPublicAddress)) return addresses;
  // The message names no resolved address, which would tell the model about the private network.
  throw new LLMError(
    `Fetching from ${url.host} is not allowed: it is a loopback, private, link-local or reserved address. Only public websites can be fetched.`,
  );
}

async function resolveName(host: string, rules: AddressRules): Promise<readonly string[]> {
  const notFound = `The host ${host} could not be found. Check the URL.`;
  let answers: readonly string[];
  try {
    answers = await rules.resolve(host);
  } catch (cause) {
    throw new LLMError(notFound, { cause });
  }
  if (!Array.isArray(answers) || !answers.every((answer) => typeof answer === "string" && isIP(answer))) {
    throw new TypeError(
      'WebFetchToolBox: `resolve` must give an array of IP addresses, such as ["192.0.2.1"].',
    );
  }
  if (answers.length === 0) throw new LLMError(notFound);
  return [...answers];
}
