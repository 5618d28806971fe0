// Stands in for the API. In strict mode a model sends null for a parameter that it leaves out.
const calls = [
  { ingredient: "flour", unit: null },
  { ingredient: "sugar", unit: "kg" },
].map((args, index) => ({
  id: `call_${index}`,
  type: "function",
  function: { name: "stock", arguments: JSON.stringify(args) },
}));

const choices = [
  { finish_reason: "tool_calls", message: { role: "assistant", content: null, tool_calls: calls } },
  { finish_reason: "stop", message: { role: "assistant", content: "You have the flour, but no sugar." } },
];

/** Answers each request with the next turn of the script. */
export async function scriptedFetch(): Promise<Response> {
  return Response.json({ choices: [choices.shift()] });
}
