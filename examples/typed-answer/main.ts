import { Agent, schemaOf } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import * as schemas from "./main.tools.js";

interface Triage {
  /** One line for the ticket's title. */
  summary: string;
  priority: "low" | "normal" | "high";
  /** When the customer needs it solved, if they say. */
  due?: Date;
}

const agent = new Agent({
  model: scriptedModel([
    { text: '{"summary": "Invoices cannot be exported", "priority": "urgent"}' },
    { text: '{"summary": "Invoices cannot be exported", "priority": "high", "due": "2030-03-15T09:00:00Z"}' },
  ]),
});

const { output } = await agent.run(
  "Triage this: the invoice export fails, and our audit starts on 15 March 2030 at 09:00 UTC.",
  { output: schemaOf<Triage>(schemas.Triage) },
);

// The first answer did not fit the type, so the model was told why and asked again.
for (const message of agent.history) {
  if (message.role !== "tool") console.log(`${message.role}: ${message.text}`);
}
console.log(`\nFiled "${output.summary}" as ${output.priority}, due on ${output.due?.toUTCString()}.`);
