import { shorten } from "../json/shorten.js";

/** The error for a reply that lacks `field`: a part of one passed by mistake, or a server's error sent as 200. */
export function notAReply(reply: unknown, field: string): TypeError {
  const got = shorten(String(JSON.stringify(reply)), 300);
  return new TypeError(`Expected the provider's whole reply, with \`${field}\`, but got ${got}`);
}
