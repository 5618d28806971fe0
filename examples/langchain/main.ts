// A toolbox in a LangChain agent. The fake model makes a bad call, reads the feedback, and tries again.
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { createAgent } from "langchain";
import { repairMiddleware, toLangChainTools } from "toolcrib/langchain";
import { Library } from "../ai-sdk/library.js";

// Any of LangChain's chat models goes here.
const model = fakeModel()
  .respondWithTools([{ name: "lend", args: { title: "Dune", days: 60 } }])
  .respondWithTools([{ name: "lend", args: { title: "Dune", days: "28" } }])
  .respond(new AIMessage("Dune is yours for 28 days, the longest loan."));

const agent = createAgent({ model, tools: toLangChainTools(new Library()), middleware: [repairMiddleware] });
const { messages } = await agent.invoke({ messages: "Lend me Dune for two months." });

for (const message of messages) {
  if (!ToolMessage.isInstance(message)) continue;
  console.log(`${message.status === "error" ? "Feedback" : "Result"}: ${message.text}`);
}
console.log(`Answer: ${messages.at(-1)?.text}`);
