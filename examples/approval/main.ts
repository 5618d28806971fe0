import { Agent, formatInput, formatOutput } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { Account } from "./account.js";

const account = new Account();
const agent = new Agent({
  model: scriptedModel([
    {
      calls: [
        { name: "pay", args: { payee: "Bakery", amount: 12 } },
        // The approver sees this amount as the method would get it: repaired to a number.
        { name: "pay", args: { payee: "Landlord", amount: "900" } },
        { name: "pay", args: { payee: "Prize Office", amount: 500 } },
      ],
    },
    {
      text: "I paid the bakery and the landlord. The Prize Office is not a known payee, so I left that one.",
    },
  ]),
  tools: [account],
  // One call at a time, so that a person would get one question at a time.
  concurrency: 1,
  // An application would ask a person here, and may take as long as it likes.
  approve(call) {
    console.log(`Approve ${formatInput(call, { maxChars: Infinity })}?`);
    return call.args.payee === "Landlord" || { approved: false, reason: "That is not a known payee." };
  },
  onEvent(event) {
    if (event.type === "tool-end") console.log(formatOutput(event.result));
  },
});

const { text } = await agent.run("Pay 12 euros to Bakery, 900 to Landlord and 500 to Prize Office.");
console.log(`\n${text}\nBalance: ${account.balance} euros`);
