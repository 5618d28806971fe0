import { expect, test } from "@jest/globals";
import { Agent, LLMError } from "toolcrib";
import { runGeminiToolCalls } from "toolcrib/gemini";
import { generateContent, object, recorder, startFake } from "./fakes/apis.js";

const reply = (parts, finishReason?) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
});

async function generate(raw) {
  const fake = await startFake(generateContent, [{ raw }]);
  const onText = Array.isArray(raw) ? () => {} : undefined;
  return fake.model().generate({ messages: [{ role: "user", text: "Go." }], tools: [], onText });
}

test("an answer has the call's id only if Gemini gave one, and a failure is an error", async () => {
  const fails = recorder("fails", object({}), () => Promise.reject(new LLMError("No.")));
  const works = recorder("works", object({}), () => ({ $ref: "a" }));
  const parts = [
    { functionCall: { name: "fails" } },
    { functionCall: { id: "g1", name: "works", args: {} } },
  ];
  expect(await runGeminiToolCalls([fails.tool, works.tool], reply(parts, "STOP"))).toEqual([
    { role: "model", parts },
    {
      role: "user",
      parts: [
        { functionResponse: { name: "fails", response: { error: "No." } } },
        { functionResponse: { id: "g1", name: "works", response: { output: '{"$ref":"a"}' } } },
      ],
    },
  ]);
});

test("streamed text is joined, but never with a thought or a part that has a signature", async () => {
  const signed = { text: "", thoughtSignature: "c2ln" };
  const parts = [{ text: "Hm.", thought: true }, { text: "Ra" }, { text: "in." }];
  const { message } = await generate([...parts.map((part) => reply([part])), reply([signed], "STOP")]);
  expect([message.text, message.native.turn.parts]).toEqual(["Rain.", [parts[0], { text: "Rain." }, signed]]);
});

const blocked = { promptFeedback: { blockReason: "PROHIBITED_CONTENT" } };

test.each([
  [blocked, "refused", "PROHIBITED_CONTENT"],
  [[blocked], "refused", "PROHIBITED_CONTENT"],
  [{ candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }, "malformed", "MALFORMED_FUNCTION_CALL"],
  [{ candidates: [{ finishReason: "RECITATION" }] }, "refused", "RECITATION"],
])("a reply without content, %j, ends the turn as %s", async (raw, stop, reason) => {
  expect(await generate(raw)).toMatchObject({ stop, reason, message: { text: "", calls: [] } });
});

test("a call that comes in pieces does not run without its arguments", async () => {
  const { tool, received } = recorder("t", object({ city: { type: "string" } }, []));
  await runGeminiToolCalls(tool, reply([{ functionCall: { name: "t", willContinue: true } }], "STOP"));
  expect(received).toEqual([]);
});

test("beside cachedContent go neither tools nor instructions, and the tools must be in the cache", async () => {
  const { tool, received } = recorder("t");
  const fake = await startFake(generateContent, [
    { calls: [{ name: "t", args: { city: "Oslo" } }] },
    { text: "Done." },
  ]);
  const run = (settings) =>
    new Agent({
      model: fake.model({ cachedContent: "c", ...settings }),
      tools: tool,
      instructions: "Be brief.",
    }).run("Go.");
  await expect(run({})).rejects.toThrow(/toolsInCache/);
  await run({ toolsInCache: true });
  const { tools, systemInstruction, contents } = fake.requests[0];
  expect([received.length, tools, systemInstruction]).toEqual([1, undefined, undefined]);
  expect(contents).toEqual([{ role: "user", parts: [{ text: "Be brief." }, { text: "Go." }] }]);
});
