import { expect, test } from "@jest/globals";
import { Agent, audio, document, image } from "toolcrib";
import {
  APIS,
  chat,
  generateContent,
  messages,
  object,
  recorder,
  responses,
  startFake,
} from "./fakes/apis.js";

const PNG = btoa("\x89PNG picture");
const PDF = btoa("%PDF report");
const FILES = ["Here.", image(PNG), document(PDF, undefined, { name: "q1.pdf" })];
const pngUrl = `data:image/png;base64,${PNG}`;
const pdfUrl = `data:application/pdf;base64,${PDF}`;

/** The request that follows two calls of a tool that returns `value`. */
async function requestAfter(api, value, settings?) {
  const call = { name: 0, args: {} };
  const fake = await startFake(api, [{ calls: [call, call] }, { text: "Seen." }]);
  await new Agent({ model: fake.model(settings), tools: recorder("t", object({}), () => value).tool }).run(
    "Show me.",
  );
  return { body: fake.requests[1], result: fake.results()[0] };
}

test("OpenAI Chat gets files in one message after all the answers", async () => {
  const { body } = await requestAfter(chat, FILES);
  const files = [
    { type: "image_url", image_url: { url: pngUrl } },
    { type: "file", file: { filename: "q1.pdf", file_data: pdfUrl } },
  ];
  expect(body.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "tool", "user"]);
  expect(body.messages[4].content.filter(({ type }) => type !== "text")).toEqual([...files, ...files]);
});

test("OpenAI Responses gets files in the call's output", async () => {
  expect((await requestAfter(responses, FILES)).result).toEqual([
    { type: "input_text", text: expect.stringContaining("Here.") },
    { type: "input_image", image_url: pngUrl },
    { type: "input_file", filename: "q1.pdf", file_data: pdfUrl },
  ]);
});

test("Anthropic gets files in the tool result", async () => {
  expect((await requestAfter(messages, FILES)).result).toEqual([
    { type: "text", text: expect.stringContaining("Here.") },
    { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } },
    {
      type: "document",
      source: { type: "base64", media_type: "application/pdf", data: PDF },
      title: "q1.pdf",
    },
  ]);
});

test("Anthropic gets a notice for an image over its size limit", async () => {
  const { result } = await requestAfter(messages, image(new Uint8Array(4 << 20), "image/png"));
  expect(result).toContain("too large");
});

test("Gemini gets files in the function response", async () => {
  const { body } = await requestAfter(generateContent, FILES);
  expect(body.contents[2].parts[0].functionResponse.parts).toEqual([
    { inlineData: { mimeType: "image/png", data: PNG } },
    { inlineData: { mimeType: "application/pdf", data: PDF } },
  ]);
});

test.each(APIS)("$name gets a text document as text, and a notice for what it does not take", async (api) => {
  const csv = document(new TextEncoder().encode("by,år"), "text/csv; charset=utf-8");
  const { result } = await requestAfter(api, [csv, image("AAAA", "image/tiff"), audio("AAAA", "audio/flac")]);
  expect(result).toMatch(/by,år[^]*image\/tiff\) is left out[^]*audio\/flac\) is left out/);
});

test.each(APIS)("$name gets no file of a kind that `media` leaves out", async (api) => {
  const sent = JSON.stringify((await requestAfter(api, FILES, { media: ["image"] })).body);
  expect([sent.includes(PNG), sent.includes(PDF), sent.includes("is left out")]).toEqual([true, false, true]);
});

test("a file goes under the type that its bytes show, and an empty one leaves a notice", async () => {
  const jpeg = btoa("\xff\xd8\xff picture");
  const files = [image(jpeg, "image/png"), document(PDF, "application/octet-stream"), image("", "image/png")];
  const [text, ...blocks] = (await requestAfter(messages, files)).result;
  expect(text.text).toContain("it is empty");
  expect(blocks.map(({ source }) => source.media_type)).toEqual(["image/jpeg", "application/pdf"]);
});

test("a text document is read in the character set that it declares", async () => {
  const price = document(Uint8Array.of(0x80, 0x35), "text/csv; charset=windows-1252");
  expect((await requestAfter(chat, price)).result).toContain("€5");
});

test.each(APIS)("$name is never sent half of an emoji", async (api) => {
  const cut = "🙂🙂".slice(0, 3);
  const fake = await startFake(api, [{ calls: [{ name: 0, args: {} }] }, { text: "Seen." }]);
  await new Agent({ model: fake.model(), tools: recorder("t", object({}), () => cut).tool }).run(cut);
  expect(JSON.stringify(fake.requests[1]).match(/🙂\uFFFD/g)).toHaveLength(2);
});
