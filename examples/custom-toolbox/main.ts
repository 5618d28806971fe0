import { Agent, formatInput, formatOutput } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { FeatureFlags } from "./feature-flags.js";

const flags = new FeatureFlags();
flags.declare("dark-mode");

const enableCheckout = { calls: [{ name: "set_flag", args: { flag: "new-checkout", on: true } }] };
const agent = new Agent({
  model: scriptedModel([
    enableCheckout,
    { text: "There is no such flag." },
    enableCheckout,
    { text: "The new checkout is on." },
  ]),
  tools: [flags],
  onEvent(event) {
    if (event.type === "tool-start") console.log(formatInput(event));
    if (event.type === "tool-end") console.log(formatOutput(event.result));
    if (event.type === "run-end") console.log(`${event.result.text}\n`);
  },
});

await agent.run("Turn on the new checkout.");
flags.declare("new-checkout");
await agent.run("It has been added. Try again.");
