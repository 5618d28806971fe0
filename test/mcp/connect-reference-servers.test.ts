import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { toToolBox } from "toolcrib";
import { connectMcp, serveHttp } from "toolcrib/mcp";
import { closing, names, officialClient, overHttp } from "./support.js";

const start = (name, ...args) =>
  connectMcp({
    command: process.execPath,
    args: [resolve(`node_modules/@modelcontextprotocol/${name}/dist/index.js`), ...args],
    onStderr() {},
  });

describe("server-everything", () => {
  let box;
  beforeAll(async () => void (box = await start("server-everything", "stdio")));
  afterAll(() => box.close());

  test("lists its tools, with annotations and output schemas", () => {
    expect(names(box.definitions())).toEqual(expect.arrayContaining(["echo", "get-sum", "get-tiny-image"]));
    expect(box.definitions().find(({ name }) => name === "get-structured-content")).toMatchObject({
      output: { type: "object" },
      annotations: { title: expect.any(String), readOnly: true },
    });
    expect(toToolBox(box)).toBe(box);
  });

  test("arguments are repaired and checked on our side", async () => {
    expect(await box.call("get-sum", "{a: '2', b: 3}")).toMatchObject({
      ok: true,
      text: expect.stringContaining("5"),
    });
    expect((await box.call("get-sum", { a: "two", b: 3 })).error.kind).toBe("invalid-arguments");
    expect((await box.call("get_summ")).error.kind).toBe("not-found");
  });

  test("keeps structured content, images, resources and links", async () => {
    const weather = await box.call("get-structured-content", { location: "Chicago" });
    expect(weather.json).toMatchObject({ temperature: expect.any(Number) });
    expect(weather.value).toEqual(weather.json);
    expect((await box.call("get-tiny-image")).content).toEqual([
      { type: "image", mimeType: "image/png", data: expect.stringMatching(/^iVBOR/) },
    ]);
    expect((await box.call("get-resource-links", { count: 2 })).text.match(/demo:\/\//g)).toHaveLength(2);
    expect((await box.call("get-resource-reference", { resourceType: "Text" })).text).toContain(
      "plaintext resource",
    );
    expect((await box.call("get-resource-reference", { resourceType: "Blob" })).content).toMatchObject([
      { type: "document", uri: expect.stringContaining("demo://") },
    ]);
  });

  test("reports progress, and can be cancelled", async () => {
    const seen = [];
    const onProgress = (progress) => seen.push(progress);
    await box.call("trigger-long-running-operation", { duration: 0.1, steps: 2 }, { onProgress });
    expect(seen).toEqual([1, 2].map((progress) => ({ progress, total: 2 })));

    const controller = new AbortController();
    const options = { signal: controller.signal, onProgress: () => controller.abort() };
    const result = await box.call("trigger-long-running-operation", { duration: 600, steps: 6000 }, options);
    expect(result.error.kind).toBe("aborted");
    expect((await box.call("echo", { message: "still here" })).text).toContain("still here");
  });

  test("has its resources and prompts listed and read", async () => {
    const resources = await box.listResources();
    const [fixed, template] = [false, true].map((wanted) =>
      resources.find((one) => one.isTemplate === wanted),
    );
    expect(await box.readResource(fixed.uri)).toMatchObject([{ uri: fixed.uri, text: expect.any(String) }]);
    expect(await box.readResource(template.uri.replace(/{.*}/, "1"))).toHaveLength(1);
    await expect(box.readResource("demo://nothing")).rejects.toThrow("not found");
    expect(names(await box.listPrompts())).toContain("args-prompt");
    expect(await box.getPrompt("args-prompt", { city: "Oslo" })).toEqual([
      { role: "user", text: expect.stringContaining("Oslo") },
    ]);
    expect(names(box.definitions())).not.toContain("read_resource");
  });

  test("can be served again, to a client of the other era", async () => {
    const client = await officialClient("modern", overHttp(closing(await serveHttp(box)).url));
    expect(names((await client.listTools()).tools)).toEqual(names(box.definitions()));
    const result = await client.callTool({
      name: "get-structured-content",
      arguments: { location: "Chicago" },
    });
    expect(result.structuredContent).toMatchObject({ temperature: expect.any(Number) });
  });
});

test("server-filesystem reads and writes, and its errors keep their flag and text", async () => {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "toolcrib-mcp-")));
  closing({ close: () => rmSync(folder, { recursive: true }) });
  writeFileSync(join(folder, "a.txt"), "one\ntwo");
  const box = closing(await start("server-filesystem", folder));
  expect(await box.call("read_text_file", { path: join(folder, "a.txt"), head: "1" })).toMatchObject({
    text: "one",
    json: { content: "one" },
  });
  expect((await box.call("write_file", { path: join(folder, "b.txt"), content: "new" })).ok).toBe(true);
  expect((await box.call("list_directory", { path: folder })).text).toContain("b.txt");
  expect(await box.call("read_text_file", { path: join(folder, "c.txt") })).toMatchObject({
    ok: false,
    error: { kind: "llm" },
    text: expect.stringContaining("ENOENT"),
  });
});
