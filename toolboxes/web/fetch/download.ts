import http from "node:http";
import https from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { LLMError } from "toolcrib";
import { textField } from "../../shared/field.js";
import { parseContentType, refuseBinaryType, type ContentType } from "./content-type.js";
import { checkedAddresses, parseWebUrl, type AddressRules } from "./destination.js";
import { readBody } from "./read-body.js";

/** The limits of a download, apart from its time. */
export interface DownloadRules extends AddressRules {
  userAgent: string;
  maxRedirects: number;
  maxBytes: number;
}

/** A body after redirects and decompression. */
export interface Download extends ContentType {
  url: URL;
  bytes: Buffer;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** Gets a URL, checking the address of every hop. */
export async function download(first: URL, rules: DownloadRules, signal: AbortSignal): Promise<Download> {
  let url = first;
  for (let redirects = 0; redirects <= rules.maxRedirects; redirects++) {
    const addresses = await checkedAddresses(url, rules);
    signal.throwIfAborted();
    let response: http.IncomingMessage | undefined;
    try {
      response = await get(url, addresses, rules.userAgent, signal);
      const { statusCode: status = 0, headers } = response;
      if (REDIRECTS.has(status) && headers.location) {
        // Node reads a header as Latin-1, while servers write a path that is not ASCII in UTF-8.
        url = parseWebUrl(Buffer.from(headers.location, "latin1").toString(), url);
        continue;
      }
      if (status < 200 || status >= 300) throw statusError(url, status);
      const type = parseContentType(headers["content-type"]);
      refuseBinaryType(type);
      return { url, ...type, bytes: await readBody(response, rules.maxBytes) };
    } catch (cause) {
      const code = textField(cause, "code");
      if (!code) throw cause;
      throw new LLMError(
        `The connection to ${url.host} failed (${code}). Try again later, or another source.`,
        {
          cause,
        },
      );
    } finally {
      response?.destroy();
    }
  }
  throw new LLMError(`Too many redirects: the limit is ${rules.maxRedirects}. Try another source.`);
}

function get(
  url: URL,
  addresses: readonly string[],
  userAgent: string,
  signal: AbortSignal,
): Promise<http.IncomingMessage> {
  const client = url.protocol === "https:" ? https : http;
  const headers = {
    "user-agent": userAgent,
    accept: "text/html, application/xhtml+xml, text/*;q=0.9, application/json;q=0.9, */*;q=0.5",
    "accept-encoding": "gzip, deflate, br",
  };
  return new Promise((resolve, reject) => {
    // An agent of its own, because the global one may hold a proxy, or a socket that nobody checked.
    const request = client.get(url, {
      agent: new client.Agent(),
      lookup: pinned(addresses),
      headers,
      signal,
    });
    request.on("response", resolve).on("error", reject);
    // A server that switches protocols causes neither event.
    request.on("close", () => reject(new LLMError(`${url.host} sent no page. Try another source.`)));
  });
}

/** Answers with the addresses that were checked. A second look-up could give others (DNS rebinding). */
function pinned(addresses: readonly string[]): LookupFunction {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_hostname, options, callback) => {
    const [first] = answers;
    // Deferred, because a connection that fails synchronously would have no error listener yet.
    setImmediate(() =>
      options.all || !first ? callback(null, answers) : callback(null, first.address, first.family),
    );
  };
}

function statusError(url: URL, status: number): LLMError {
  const remedy = status === 429 || status >= 500 ? "Try again later" : "Check the URL";
  const name = `${status} ${http.STATUS_CODES[status] ?? ""}`.trim();
  return new LLMError(`${url.href} answered HTTP ${name}. ${remedy}, or use another source.`);
}
