// Stands in for the API. In strict mode a model sends null for a parameter that it leaves out.
const calls = [
  { ingredient: "flour", unit: null },
  { ingredient: "sugar", unit: "kg" },
].map((args, index) => ({
  type: "function_call",
  call_id: `call_${index}`,
  name: "stock",
  arguments: JSON.stringify(args),
}));

const content = [{ type: "output_text", text: "You have the flour, but no sugar." }];
const outputs = [calls, [{ type: "message", role: "assistant", content }]];

/** Answers each request with the next turn of the script. */
export async function scriptedFetch(): Promise<Response> {
  return Response.json({ object: "response", status: "completed", output: outputs.shift() });
}
