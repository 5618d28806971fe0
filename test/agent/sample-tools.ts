import { expect } from "@jest/globals";
import { Agent, AgentError, defineTool } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";

/** A tool that takes any object. */
export const toolNamed = (name, execute = (_args, _context): unknown => name, options = {}) =>
  defineTool({ name, description: `Does ${name}.`, parameters: { type: "object" }, execute, ...options });

export const add = defineTool({
  name: "add",
  description: "Adds two numbers.",
  parameters: {
    type: "object",
    properties: { a: { type: "number" }, b: { type: "number" } },
    required: ["a", "b"],
    additionalProperties: false,
  },
  execute: ({ a, b }) => a + b,
});

/** A turn that calls each named tool without arguments. */
export const calling = (...names) => ({ calls: names.map((name) => ({ name })) });

/** A promise that the test settles. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

export const never = () => new Promise(() => {});

/** A scripted model whose every turn has a native form, as a real provider's has. */
export function signingModel(script) {
  const model = scriptedModel(script);
  return {
    requests: model.requests,
    async generate(request) {
      const response = await model.generate(request);
      const native = { format: "test", turn: { signature: `signed ${model.requests.length}` } };
      return { ...response, message: { ...response.message, native } };
    },
  };
}

export async function failureOf(run) {
  const error = await run.then(
    () => "the run succeeded",
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(AgentError);
  return error;
}

/** The roles in an agent's history, which is first proved to survive saving and loading. */
export function rolesOf(agent) {
  const resumed = new Agent({ model: scriptedModel([]), history: JSON.stringify(agent.saveHistory()) });
  expect(resumed.history).toEqual(agent.history);
  return agent.history.map((message) => message.role).join(" ");
}
