import { expect, test } from "@jest/globals";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { json, serve } from "./loopback.js";

const script = (load) => `(async () => {
  const { cache } = (await import("node:module")).createRequire(process.cwd() + "/");
  const parsersLoaded = () => Object.keys(cache).some((file) => /domino|turndown|readability|iconv/.test(file));
  const baseUrl = process.argv[1];
  const { TimeToolBox } = ${load}("toolcrib/time");
  const { LocationToolBox } = ${load}("toolcrib/location");
  const { WebFetchToolBox, WebSearchToolBox } = ${load}("toolcrib/web");
  console.log(JSON.stringify([
    new TimeToolBox().get_day_of_week("2027-05-17"),
    (await new LocationToolBox({ baseUrl, userAgent: "test" }).get_location("Oslo")).name,
    (await new WebSearchToolBox({ provider: "searxng", baseUrl }).web_search("q"))[0].title,
    parsersLoaded(),
    (await new WebFetchToolBox({ allowHosts: ["127.0.0.1"] }).web_fetch(baseUrl)).content,
    parsersLoaded(),
  ]));
})()`;

test.each([
  ["ESM", "await import", []],
  // Without require(esm), as in jest's CommonJS sandbox.
  ["CommonJS", "require", ["--no-experimental-require-module"]],
])("the %s build works, and loads the HTML libraries only for a page", async (_, load, flags) => {
  const server = await serve((response, { pathname, searchParams }) => {
    if (pathname === "/")
      response.end('<!doctype html><div class="sidebar">Ads</div><p><b>' + "Hi, ".repeat(200));
    else if (searchParams.get("q") === "Oslo")
      json(response, [{ display_name: "Oslo", lat: "59", lon: "10" }]);
    else json(response, { results: [{ title: "A &amp; B", url: "https://example.com" }] });
  });
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, "-e", script(load), server.url]);
  expect(JSON.parse(stdout)).toEqual([
    "Monday",
    "Oslo",
    "A & B",
    false,
    expect.stringMatching(/^\*\*Hi, /),
    true,
  ]);
});

test("the toolboxes can be copied: they import nothing that is internal to the package", () => {
  const files = readdirSync("toolboxes", { recursive: true }).filter((name) => name.endsWith(".ts"));
  const outside = files.flatMap((name) =>
    [...readFileSync(join("toolboxes", name), "utf8").matchAll(/"(\.\.\/[^"]+)"/g)]
      .map(([, path]) => join("toolboxes", name, "..", path))
      .filter((path) => !path.startsWith("toolboxes")),
  );
  expect(files.length).toBeGreaterThan(0);
  expect(outside).toEqual([]);
});
