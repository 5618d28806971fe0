// The HTML reader uses undocumented parts of two packages. Run these tests before changing either version.
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import domino from "@mixmark-io/domino";
import { Readability } from "@mozilla/readability";
import JSDOMParser from "@mozilla/readability/JSDOMParser.js";

test.each(["@mixmark-io/domino", "@mozilla/readability"])("%s is pinned to one version", (name) => {
  expect(JSON.parse(readFileSync("package.json", "utf8")).dependencies[name]).toMatch(/^\d+\.\d+\.\d+$/);
});

test("domino counts nodes in `_nextnid` while it parses, and pauses on request", () => {
  const parser = domino.createIncrementalHTMLParser();
  parser.end("<p>x</p>".repeat(1000));
  expect(parser.process(() => parser.document()._nextnid > 100)).toBe(true);
  expect(parser.document().querySelectorAll("p").length).toBeLessThan(100);
  expect(parser.process(() => false)).toBe(false);
  expect(parser.document()._nextnid).toBeGreaterThan(2000);
});

test("Readability's JSDOMParser decodes the escapes that it is given, and keeps the page's URL", () => {
  const body = `<p>${"Tides rise, and fall. ".repeat(40)}<a href="a?b&amp;c">&lt;&quot;</a></p>`;
  const xml = `<html><head><title>A &amp; B</title></head><body>${body}</body></html>`;
  const article = new Readability(new JSDOMParser().parse(xml, "https://example.com/docs/")).parse();
  expect(article.title).toBe("A & B");
  expect(article.textContent).toContain('<"');
  expect(article.content).toContain('href="https://example.com/docs/a?b&amp;c"');
});
