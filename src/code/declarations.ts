import type { ToolDefinition } from "../call/tool-definition.js";
import type { JsonSchema } from "../json/json.js";
import { docComment, notesOf } from "./doc-comment.js";
import { NamedTypes } from "./named-types.js";
import { keyOf, typeOf } from "./type-writer.js";

/** The tools as a Markdown block of TypeScript that declares `tools`. It has no indentation, which costs tokens. */
export function declarationsOf(tools: readonly ToolDefinition[]): string {
  const types = new NamedTypes();
  const methods = tools.map((tool) => `${methodOf(tool, types)}\n`).join("");
  return `\`\`\`ts\ndeclare const tools: {\n${methods}};\n${types.toString()}\`\`\``;
}

function methodOf(
  { name, description, parameters, output, annotations }: ToolDefinition,
  types: NamedTypes,
): string {
  const returns = output ? notesOf(output).join(" ") : "";
  const comment = docComment([
    description,
    ...notesOf(parameters),
    annotations?.readOnly ? "@readOnly" : annotations?.destructive ? "@destructive" : "",
    returns && `@returns ${returns}`,
  ]);
  const args = `args${mayBeEmpty(parameters) ? "?" : ""}: ${typeOf(parameters, types.writerFor(parameters))}`;
  const result = output ? typeOf(output, types.writerFor(output)) : "unknown";
  return `${comment}${keyOf(name)}(${args}): Promise<${result}>;`;
}

function mayBeEmpty(parameters: JsonSchema): boolean {
  const { required, $ref, allOf, anyOf, oneOf } = parameters;
  return !(Array.isArray(required) && required.length > 0) && !($ref ?? allOf ?? anyOf ?? oneOf);
}
