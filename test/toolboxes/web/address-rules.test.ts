// These tests open no socket: they call the functions that decide, not the one that connects.
import { describe, expect, test } from "@jest/globals";
import { isPublicAddress } from "toolcrib/web";
import { parseAllowedHost } from "../../../toolboxes/web/fetch/allowed-hosts.js";
import { checkedAddresses, parseWebUrl } from "../../../toolboxes/web/fetch/destination.js";

const words = (text) => text.trim().split(/\s+/);

describe("isPublicAddress", () => {
  test.each(
    words(`
      0.0.0.0 0.1.2.3 127.0.0.1 127.255.255.254 10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1
      169.254.169.254 168.63.129.16 100.64.0.0 100.127.255.255 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1
      255.255.255.255 :: ::1 0:0:0:0:0:0:0:1 fe80::1 fe80::1%eth0 fc00::1 fd00:ec2::254 fec0::1 ff02::1
      ::ffff:127.0.0.1 ::FFFF:a9fe:a9fe ::127.0.0.1 ::8.8.8.8 ::ffff:0:a00:1 64:ff9b::10.0.0.1
      64:ff9b:1::808:808 2002:7f00:1:: 2002:c0a8:101::1 2001::1 2001:db8::1
      010.0.0.1 134744072 8.8.8 8.8.8.256 example.com ::1]/[ :::`),
  )("refuses %s", (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(
    words(`
      8.8.8.8 9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.63.255.255 100.128.0.0 169.253.0.1
      2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 2002:808:808::1`),
  )("accepts %s", (address) => expect(isPublicAddress(address)).toBe(true));
});

describe("a destination", () => {
  const check = (url, answers = [], allowHosts = []) =>
    checkedAddresses(parseWebUrl(url), {
      resolve: () => answers,
      allowHosts: allowHosts.map(parseAllowedHost),
    });

  test.each(
    words(`2130706433 0x7f000001 0177.0.0.1 127.1 0 127.0.0.1. ①②⑦.0.0.1 %31%30.0.0.1 0xa9.254.43518
      [::1] [::] [::ffff:10.0.0.1] [64:ff9b::7f00:1]`),
  )("spelled %s is refused, whatever the resolver says", async (host) => {
    await expect(check(`http://${host}/`, ["8.8.8.8"])).rejects.toThrow("not allowed");
  });

  test("is accepted if every address is public", async () => {
    const answers = ["8.8.8.8", "2606:4700::1111"];
    expect(await check("https://a.test", answers)).toEqual(answers);
    expect(await check("https://[2606:4700::1111]")).toEqual(["2606:4700::1111"]);
  });

  test.each([[["8.8.8.8", "10.0.0.1"]], [["::1", "8.8.8.8"]]])(
    "is refused if any of %j is not",
    async (answers) => {
      await expect(check("https://a.test", answers)).rejects.toThrow("not allowed");
    },
  );

  test.each([
    ["Wiki.Test", "http://wiki.test.:81"],
    ["wiki.test:80", "http://wiki.test"],
    ["wiki.test:443", "https://wiki.test"],
    ["bücher.test", "http://xn--bcher-kva.test"],
    ["::1", "http://[0::1]:81"],
    ["[::1]:81", "http://[::1]:81"],
  ])("listed as %s lets %s through", async (entry, url) => {
    expect(await check(url, ["10.0.0.1"], [entry])).toHaveLength(1);
  });

  test.each([
    ["wiki.test", "http://sub.wiki.test"],
    ["wiki.test", "http://wiki.test.other.test"],
    ["wiki.test:80", "http://wiki.test:81"],
    ["wiki.test:80", "https://wiki.test"],
    ["10.0.0.1", "http://wiki.test"],
  ])("listed as %s does not let %s through", async (entry, url) => {
    await expect(check(url, ["10.0.0.1"], [entry])).rejects.toThrow("not allowed");
  });

  test.each(["file:///a", "ftp://a.test", "data:text/plain,a", "javascript:1", "a.test/page", ""])(
    "%j is not a web URL",
    (url) => expect(() => parseWebUrl(url)).toThrow(/http.*https/),
  );
});
