// The resources and prompts that the suite's scenarios ask for. There is no build here, so the schemas are written out.
import { document, image, prompt, resource, toolbox } from "../../dist/esm/index.js";

/** A toolbox with those resources and prompts. `png` is an image in base64. */
export function suiteContent(png) {
  class Content {}
  const tools = [];
  function add(decorator, name, keys, value) {
    const properties = Object.fromEntries(keys.map((key) => [key, { type: "string" }]));
    tools.push({
      method: name,
      name,
      description: `The suite's ${name}.`,
      parameters: { type: "object", properties, required: keys },
      bindings: keys.map((key) => ({ from: "property", name: key })),
    });
    Content.prototype[name] = value;
    decorator(Content.prototype, name, { value });
  }

  add(resource("test://static-text"), "text", [], () => "Some text.");
  add(resource("test://static-binary"), "binary", [], () => Buffer.from(png, "base64"));
  add(resource("test://watched-resource"), "watched", [], () => "Watched.");
  add(resource("test://template/{id}/data"), "template", ["id"], (id) => ({ id }));
  add(prompt, "test_simple_prompt", [], () => "A prompt.");
  const completing = prompt({ complete: { arg1: (typed) => [`${typed}is`] } });
  add(completing, "test_prompt_with_arguments", ["arg1", "arg2"], (arg1, arg2) => `${arg1}, ${arg2}`);
  add(prompt, "test_prompt_with_embedded_resource", ["resourceUri"], (resourceUri) => [
    { role: "user", content: document(Buffer.from("A note."), "text/plain", { uri: resourceUri }) },
  ]);
  add(prompt, "test_prompt_with_image", [], () => [{ role: "user", content: [image(png), "Describe it."] }]);
  add(prompt({ needsApproval: true }), "test_input_required_result_prompt", [], () => "Approved.");
  toolbox({ format: 2, tools })(Content);
  return new Content();
}
