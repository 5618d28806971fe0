// A toolbox in the AI SDK's loop. The mock model makes a bad call, reads the feedback, and tries again.
import { generateText, isStepCount } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { repairToolCall, toAISDKTools } from "toolcrib/ai-sdk";
import { Library } from "./library.js";

type Turn = Awaited<ReturnType<MockLanguageModelV4["doGenerate"]>>;

const turn = (part: Turn["content"][number]): Turn => ({
  content: [part],
  finishReason: { unified: part.type === "text" ? "stop" : "tool-calls", raw: undefined },
  usage: {
    inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
    outputTokens: { total: 0, text: 0, reasoning: 0 },
  },
  warnings: [],
});

// Any of the AI SDK's models goes here.
const model = new MockLanguageModelV4({
  doGenerate: [
    turn({ type: "tool-call", toolCallId: "1", toolName: "lend", input: '{"title":"Dune","days":60}' }),
    turn({ type: "tool-call", toolCallId: "2", toolName: "lend", input: "{title: 'Dune', days: '28'}" }),
    turn({ type: "text", text: "Dune is yours for 28 days, the longest loan." }),
  ],
});

const { steps, text } = await generateText({
  model,
  tools: toAISDKTools(new Library()),
  repairToolCall,
  stopWhen: isStepCount(5),
  prompt: "Lend me Dune for two months.",
});

for (const part of steps.flatMap((step) => step.content)) {
  if (part.type === "tool-error") console.log(`Feedback: ${String(part.error)}`);
  if (part.type === "tool-result") console.log(`Result: ${JSON.stringify(part.output)}`);
}
console.log(`Answer: ${text}`);
