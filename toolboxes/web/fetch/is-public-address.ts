import ipaddr from "ipaddr.js";

/** Azure serves its machines' configuration from this address, which is in no private range. */
const AZURE_HOST = "168.63.129.16";

/**
 * Whether an IP address belongs to the public internet. Loopback, private, link-local, carrier-grade NAT,
 * multicast and reserved addresses do not, nor does text that is not an address in its standard form. An IPv6
 * address that carries an IPv4 one (IPv4-mapped, NAT64, 6to4) is judged by the address it carries.
 */
export function isPublicAddress(address: string): boolean {
  // The other spellings of IPv4 are refused, because programs disagree on what 010.0.0.1 means.
  if (ipaddr.IPv4.isValidFourPartDecimal(address)) return isPublicV4(ipaddr.IPv4.parse(address));

  const url = `http://[${address}]`;
  if (!/^[\da-f:.]+$/i.test(address) || !URL.canParse(url)) return false;
  const ip = ipaddr.IPv6.parse(new URL(url).hostname.slice(1, -1));
  const within = (range: string): boolean => ip.match(ipaddr.IPv6.parseCIDR(range));
  const carried = (at: number): ipaddr.IPv4 => new ipaddr.IPv4(ip.toByteArray().slice(at, at + 4));

  if (within("::ffff:0:0/96") || within("64:ff9b::/96")) return isPublicV4(carried(12));
  if (within("2002::/16")) return isPublicV4(carried(2));
  return within("2000::/3") && ip.range() === "unicast";
}

function isPublicV4(ip: ipaddr.IPv4): boolean {
  return ip.range() === "unicast" && ip.toString() !== AZURE_HOST;
}
