import { describe, expect, test } from "@jest/globals";
import { LocationToolBox } from "toolcrib/location";
import { fails, json, serve, succeeds } from "../loopback.js";

const licence = "Data © OpenStreetMap contributors, ODbL 1.0. http://osm.org/copyright";
const match = (name) => ({ display_name: name, lat: "60.3943055", lon: "-5.3259192", licence });
const found = (response, url) => json(response, [match(url.searchParams.get("q"))]);

async function setUp(options = {}, handle = found) {
  const server = await serve(handle);
  const settings = { baseUrl: server.url, userAgent: "trips/1.0", minIntervalMs: 0, ...options };
  const asked = () => server.requests.map(({ url }) => url.searchParams.get("q"));
  return { server, settings, asked, box: new LocationToolBox(settings) };
}

test("gives the name, the coordinates as numbers, and the attribution", async () => {
  const { box } = await setUp();
  const { value, text } = await succeeds(box, "get_location", { location: "Bergen" });
  expect(value).toEqual({
    name: "Bergen",
    latitude: 60.3943055,
    longitude: -5.3259192,
    attribution: licence,
  });
  expect(text).toContain("OpenStreetMap");
});

test("credits OpenStreetMap when the server does not, and takes a coordinate of 0", async () => {
  const { box } = await setUp({}, (response) =>
    json(response, [{ display_name: "Null", lat: "0", lon: "0" }]),
  );
  expect(await box.get_location("x")).toMatchObject({
    latitude: 0,
    attribution: expect.stringMatching(/ODbL/),
  });
});

test.each(["/geo", "/geo/", "/geo/search"])(
  "keeps the path %s, and sends the query as text",
  async (path) => {
    const server = await serve(found);
    const baseUrl = `${server.url}${path}?email=a`;
    await new LocationToolBox({ baseUrl, userAgent: "trips/1.0", language: "nb" }).get_location(
      "Å & limit=9#",
    );
    const [{ url, headers }] = server.requests;
    expect(url.pathname).toBe("/geo/search");
    expect(Object.fromEntries(url.searchParams)).toEqual({
      email: "a",
      q: "Å & limit=9#",
      format: "jsonv2",
      limit: "1",
    });
    expect(headers).toMatchObject({ "user-agent": "trips/1.0", "accept-language": "nb" });
  },
);

describe("the pace", () => {
  test("is one request a second, for concurrent calls to several toolboxes", async () => {
    const { server, settings, box } = await setUp({ minIntervalMs: undefined });
    const other = new LocationToolBox({ ...settings, baseUrl: `${server.url}/other` });
    await Promise.all([box.get_location("a"), other.get_location("b"), box.get_location("c")]);
    const [a, b, c] = server.requests.map(({ at }) => at);
    expect(b - a).toBeGreaterThanOrEqual(1000);
    expect(c - b).toBeGreaterThanOrEqual(1000);
  });

  test("holds after a failure", async () => {
    const { server, box } = await setUp({ minIntervalMs: 100 }, (response) => json(response, {}, 500));
    await Promise.allSettled([box.get_location("a"), box.get_location("b")]);
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThanOrEqual(100);
  });

  test("refuses a look-up that would wait too long", async () => {
    const { box, asked } = await setUp({ minIntervalMs: 600_000, maxWaitMs: 50 });
    const [first, second] = await Promise.allSettled([box.get_location("a"), box.get_location("b")]);
    expect([first.status, second.status]).toEqual(["fulfilled", "rejected"]);
    expect(await fails(box, "get_location", { location: "c" })).toContain("too many look-ups");
    expect(asked()).toEqual(["a"]);
  });

  test("drops a waiting look-up that is aborted, and lets none overtake", async () => {
    let release;
    const { server, box, asked } = await setUp({}, (response, url) => {
      if (url.searchParams.get("q") === "a") release = () => found(response, url);
      else json(response, [match(release ? "overtook" : "waited")]);
    });
    const controller = new AbortController();
    const [a, b, c] = [box.get_location("a"), box.get_location("b", controller), box.get_location("c")];
    await server.nextRequest();
    controller.abort(new Error("stop"));
    await expect(b).rejects.toThrow("stop");
    await new Promise((resolve) => setTimeout(resolve, 50));
    release();
    release = undefined;
    await a;
    expect((await c).name).toBe("waited");
    expect(asked()).toEqual(["a", "c"]);
  });
});

describe("the cache", () => {
  test("answers the same query, concurrent or later, from one request", async () => {
    const { box, asked } = await setUp();
    const [first] = await Promise.all([box.get_location("New York"), box.get_location(" new  york")]);
    first.name = "changed by the caller";
    expect((await box.get_location("NEW YORK")).name).toBe("New York");
    expect(asked()).toEqual(["New York"]);
  });

  test("keeps a shared request going until its last caller aborts", async () => {
    const { box } = await setUp();
    const controller = new AbortController();
    const [leaves, stays] = [box.get_location("a", controller), box.get_location("a")];
    controller.abort(new Error("stop"));
    await expect(leaves).rejects.toThrow("stop");
    expect((await stays).name).toBe("a");
  });

  test("forgets what was used longest ago", async () => {
    const { box, asked } = await setUp({ cacheSize: 2 });
    for (const query of "abacab") await box.get_location(query);
    expect(asked()).toEqual(["a", "b", "c", "b"]);
  });

  test("remembers that nothing matched", async () => {
    const { box, asked } = await setUp({}, (response) => json(response, []));
    expect(await fails(box, "get_location", { location: "Xyz" })).toContain('No place was found for "Xyz"');
    await fails(box, "get_location", { location: "Xyz" });
    expect(asked()).toEqual(["Xyz"]);
  });

  test("does not remember a failure", async () => {
    let calls = 0;
    const { box } = await setUp({}, (response, url) =>
      calls++ ? found(response, url) : json(response, {}, 503),
    );
    expect(await fails(box, "get_location", { location: "a" })).toContain("HTTP 503");
    expect((await box.get_location("a")).name).toBe("a");
  });
});

test.each([
  ["a 429", (response) => json(response, {}, 429), "rate limiting"],
  ["a 403", (response) => json(response, {}, 403), "usage policy"],
  ["a redirect", (response) => response.writeHead(302, { location: "/again" }).end(), "redirect"],
  ["HTML", (response) => response.end("<html>"), "unreadable"],
  ["a null match", (response) => json(response, [null]), "unreadable"],
  ["an empty coordinate", (response) => json(response, [{ ...match("a"), lat: "" }]), "unreadable"],
  ["a coordinate off the globe", (response) => json(response, [{ ...match("a"), lon: "181" }]), "unreadable"],
  ["a dropped connection", (response) => response.destroy(), "could not be reached"],
])("%s is explained to the model", async (_, handle, words) => {
  const { box, asked } = await setUp({}, handle);
  expect(await fails(box, "get_location", { location: "a" })).toContain(words);
  expect(asked()).toEqual(["a"]);
});

test("a silent server times out", async () => {
  const { box } = await setUp({ timeoutMs: 30 }, () => {});
  expect(await fails(box, "get_location", { location: "a" })).toContain("timed out");
});

test("an abort closes the request", async () => {
  const { server, box } = await setUp({ timeoutMs: 600_000 }, () => {});
  const controller = new AbortController();
  const call = box.get_location("a", controller);
  await server.nextRequest();
  controller.abort(new Error("stop"));
  await expect(call).rejects.toThrow("stop");
  await server.requests[0].closed;
});

test("an empty location sends nothing", async () => {
  const { box, asked } = await setUp();
  expect(await fails(box, "get_location", { location: " " })).toContain("empty");
  expect(asked()).toEqual([]);
});

test.each([
  [{ baseUrl: undefined }, /`baseUrl` is missing.*policies\/nominatim/],
  [{ userAgent: " " }, /`userAgent`.*policies\/nominatim/],
  [{ userAgent: "a\r\nb: c" }, /printable ASCII/],
  [{ baseUrl: "localhost:8080" }, /http or https URL/],
  [{ baseUrl: "http://me:secret@127.0.0.1" }, /user name or password/],
  [{ cacheSize: Infinity }, /`cacheSize` must be a whole number/],
  [{ baseUrl: "https://nominatim.openstreetmap.org", minIntervalMs: 999 }, /`minIntervalMs`.*from 1000/],
])("the constructor refuses %j", (change, message) => {
  expect(() => new LocationToolBox({ baseUrl: "http://127.0.0.1", userAgent: "a", ...change })).toThrow(
    message,
  );
});
