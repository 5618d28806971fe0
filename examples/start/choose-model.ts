import type { Model } from "toolcrib";
import { openaiChat, openaiResponses } from "toolcrib/openai";
import { scriptedModel } from "toolcrib/testing";

const slot = { date: "2030-03-12", hour: 14, hours: 2 };
const meeting = { room: "Oak", title: "Design review", slot };
const ada = { name: "Ada", email: "ada@example.com" };

const script = [
  { calls: [{ name: "findRooms", args: { slot, seats: 2, equipment: ["video"] } }] },
  // Two mistakes of the kind that models make. The method does not run, and the model is told what to change.
  {
    calls: [
      { name: "book", args: { ...meeting, slot: { ...slot, hour: "2pm" }, guests: [ada, { name: "Lin" }] } },
    ],
  },
  {
    calls: [{ name: "book", args: { ...meeting, guests: [ada, { name: "Lin", email: "lin@example.com" }] } }],
  },
  { text: "Oak is booked for the design review on 12 March, 14:00 to 16:00, with Ada and Lin invited." },
];

/** A real model if the environment names a key or a server, and otherwise a script. */
export async function chooseModel(): Promise<{ model: Model; description: string }> {
  const { OPENAI_API_KEY, OPENAI_BASE_URL, OPENAI_MODEL } = process.env;
  if (!OPENAI_API_KEY && !OPENAI_BASE_URL) {
    const description = "the scripted model (set OPENAI_API_KEY or OPENAI_BASE_URL to use a real one)";
    return { model: scriptedModel(script), description };
  }
  const { default: OpenAI } = await import("openai");
  // The SDK demands a key even for a local server, which ignores it.
  const client = new OpenAI({ apiKey: OPENAI_API_KEY || "none" });
  const name = OPENAI_MODEL || "gpt-5-mini";
  const description = `the real model ${name} at ${new URL(client.baseURL).origin} (set OPENAI_MODEL to use another)`;
  // OpenAI's newest models need the Responses API, and most other servers have only Chat Completions.
  const model = OPENAI_BASE_URL ? openaiChat(client, name) : openaiResponses(client, name);
  return { model, description };
}
