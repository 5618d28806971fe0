import { defineTool } from "toolcrib";

/** A closed object schema. All properties are required unless `required` says otherwise. */
export function object(properties, required = Object.keys(properties)) {
  return { type: "object", properties, required, additionalProperties: false };
}

/** A tool that keeps the arguments that reach it. */
export function recorder(parameters, more = {}) {
  const received = [];
  const tool = defineTool({
    name: "probe",
    description: "Records its arguments.",
    parameters,
    execute: (args) => void received.push(args),
    ...more,
  });
  return { tool, received };
}

/** Calls a tool with this schema once. */
export async function attempt(parameters, args, options?) {
  const { tool, received } = recorder(parameters);
  return { result: await tool.call(args, options), received };
}
