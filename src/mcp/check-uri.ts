import { messageOf } from "../call/tool-error.js";
import { isObject, type JsonSchema } from "../json/json.js";
import { parseUriTemplate, variablesOf } from "./uri-template.js";

/** Why a resource's URI does not fit its method, and what to do. `cause` follows "the URI". */
export interface UriProblem {
  readonly cause: string;
  readonly remedy: string;
}

/** Checks a resource's URI against the parameters that a client sends. The build and the decorator both do. */
export function checkUri(uri: string, parameters: JsonSchema): UriProblem | undefined {
  let variables: string[];
  try {
    variables = variablesOf(parseUriTemplate(uri));
  } catch (error) {
    return { cause: messageOf(error), remedy: 'Write it like "shop://orders/{id}".' };
  }
  const properties = isObject(parameters.properties) ? parameters.properties : {};
  for (const [index, name] of variables.entries()) {
    const schema = Object.hasOwn(properties, name) ? properties[name] : undefined;
    if (variables.indexOf(name) < index)
      return { cause: `has the variable \`${name}\` twice`, remedy: "Give each variable its own parameter." };
    if (schema === undefined) {
      const known = Object.keys(properties).join(", ") || "none";
      const cause = `has the variable \`${name}\`, which is no parameter that a client sends`;
      return {
        cause,
        remedy: `Add the parameter, or rename the variable. Those that a client sends: ${known}.`,
      };
    }
    if (isObject(schema) && [schema.type].flat().some((type) => type === "array" || type === "object")) {
      const cause = `has the variable \`${name}\`, whose parameter is a list or an object`;
      return { cause, remedy: "Make it a string, a number, a boolean, a date or a union of literals." };
    }
  }
  const required: unknown[] = Array.isArray(parameters.required) ? parameters.required : [];
  const missing = required.map(String).find((name) => !variables.includes(name));
  if (missing === undefined) return undefined;
  const remedy = `Add {${missing}} to the URI, or make the parameter optional or Injected.`;
  return { cause: `has no variable for the parameter \`${missing}\``, remedy };
}
