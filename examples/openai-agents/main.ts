// A toolbox in the OpenAI Agents SDK. The scripted model makes a bad call, reads the feedback, and tries again.
import { Agent, run, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { repairingModel, toOpenAIAgentsTools } from "toolcrib/openai-agents";
import { Library } from "../ai-sdk/library.js";

// Traces would be sent to OpenAI.
setTracingDisabled(true);

// Any of the SDK's models goes here.
const model = new ScriptedModel([
  [functionCall("lend", { title: "Dune", days: 60 }, { callId: "1" })],
  [functionCall("lend", "{title: 'Dune', days: '28'}", { callId: "2" })],
  [assistantMessage("Dune is yours for 28 days, the longest loan.")],
]);

const agent = new Agent({
  name: "Librarian",
  model: repairingModel(model),
  tools: toOpenAIAgentsTools(new Library()),
});
const { newItems, finalOutput } = await run(agent, "Lend me Dune for two months.");

for (const item of newItems) {
  if (item.type === "tool_call_output_item") console.log(`The model read: ${String(item.output)}`);
}
console.log(`Answer: ${finalOutput}`);
