// The tools that the suite's scenarios ask for, served through the built package.
import { defineTool, audio, document, image, LLMError } from "../../dist/esm/index.js";
import { serveHttp } from "../../dist/esm/src/mcp/index.js";
import { suiteContent } from "./content.js";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const WAV = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=";

const note = () => document(Buffer.from("A note."), "text/plain", { uri: "test://note" });
const tool = (name, execute, parameters = { type: "object" }) =>
  defineTool({ name, description: `The suite's ${name}.`, parameters, execute });

const needingApproval = (name) =>
  defineTool({
    name,
    description: `The suite's ${name}.`,
    parameters: { type: "object" },
    needsApproval: true,
    execute: () => "Approved.",
  });

const text = { type: "string" };
const contact = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  $defs: { address: { $anchor: "addressDef", type: "object", properties: { street: text, city: text } } },
  properties: {
    name: text,
    address: { $ref: "#/$defs/address" },
    contactMethod: { ...text, enum: ["phone", "email"] },
    phone: text,
    email: text,
  },
  allOf: [{ anyOf: [{ required: ["phone"] }, { required: ["email"] }] }],
  if: { properties: { contactMethod: { const: "phone" } }, required: ["contactMethod"] },
  then: { required: ["phone"] },
  else: { required: ["email"] },
  additionalProperties: false,
};

/** Starts the server on a free port. */
export function startServer() {
  const tools = [
    tool("test_simple_text", () => "Some text."),
    tool("test_image_content", () => image(PNG, "image/png")),
    tool("test_audio_content", () => audio(WAV, "audio/wav")),
    tool("test_embedded_resource", note),
    tool("test_multiple_content_types", () => ["Three kinds:", image(PNG, "image/png"), note()]),
    tool("test_error_handling", () => {
      throw new LLMError("This tool always fails.");
    }),
    tool("test_tool_with_progress", async (_args, context) => {
      for (const done of [0, 50, 100]) {
        context.progress(done, 100);
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
      return "Done.";
    }),
    tool("json_schema_2020_12_tool", (args) => args, contact),
    tool("test_custom_header", (args) => args, {
      type: "object",
      properties: { region: { ...text, "x-mcp-header": "Region" } },
      required: ["region"],
    }),
    needingApproval("test_elicitation"),
    ...["elicitation", "request_state", "tampered_state"].map((name) =>
      needingApproval(`test_input_required_result_${name}`),
    ),
  ];
  return serveHttp([tools, suiteContent(PNG)], { askUser: true });
}
