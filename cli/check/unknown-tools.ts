import type { ToolDefinition } from "../../src/call/tool-definition.js";
import { isObject } from "../../src/json/json.js";
import { nearest } from "../../src/json/spelling.js";
import { allSubschemas } from "../../src/schema/subschemas.js";
import type { Problem } from "./rules.js";

/** A name that no ordinary word could be: in backticks, in snake_case or in camelCase. */
const NAME = String.raw`(?:\x60[A-Za-z_][\w-]*(?:\(\))?\x60|\b[a-z][a-z\d]+(?:_[a-z\d]+|[A-Z][a-z\d]+)+\b(?![./:-]\w))`;
/** The ways to write that such a name is a tool's. */
const AS_TOOL = new RegExp(
  [
    String.raw`\b(?:[Tt]ool|[Cc]all|[Ii]nvoke) (${NAME})`,
    String.raw`(${NAME}) tool\b`,
    String.raw`\b(?:[Uu]se|[Rr]un|[Tt]ry) (${NAME}) (?:first|instead|before|after|afterwards)\b`,
  ].join("|"),
  "g",
);
/** Here a name may be anything, so it counts only if it is a near miss of a tool's. */
const AS_SOURCE = new RegExp(String.raw`\b(?:[Uu]se|[Rr]un|[Ss]ee|from|by|with) (${NAME})`, "g");
const CODE_WORDS = new Set(["camelCase", "snake_case", "true", "false", "null"]);

/** The places where a description sends the model to a tool that is not there. */
export function unknownTools(tools: readonly ToolDefinition[]): Problem[] {
  const names = new Set(tools.map(({ name }) => name));
  const schemas = tools.flatMap(({ parameters, output }) =>
    [parameters, output ?? {}].flatMap(allSubschemas),
  );
  // The names of arguments, of result members and of values are written in the same way.
  const known = new Set([
    ...names,
    ...CODE_WORDS,
    ...schemas.flatMap(({ properties, enum: values, const: value }) =>
      [isObject(properties) ? Object.keys(properties) : [], values, value].flat(),
    ),
  ]);

  return tools.flatMap(({ name: tool, description, parameters }) => {
    const text = [description, ...allSubschemas(parameters).map((schema) => schema.description ?? "")].join(
      "\n",
    );
    const unknown = (pattern: RegExp): string[] =>
      [...text.matchAll(pattern)]
        .map(([, ...groups]) => groups.join("").replace(/[`()]/g, ""))
        .filter((name) => !known.has(name));
    const others = [...names].filter((name) => name !== tool);
    const guessFor = (name: string): string | undefined => nearest(name, others)[0];
    const isNearMiss = (name: string): boolean =>
      /\w_\w|[a-z][A-Z]/.test(name) && guessFor(name) !== undefined;
    const mentioned = new Set([...unknown(AS_TOOL), ...unknown(AS_SOURCE).filter(isNearMiss)]);
    return [...mentioned].map((name): Problem => {
      const guess = guessFor(name);
      const message = `the description of \`${tool}\` names the tool \`${name}\`, which does not exist.`;
      const remedy = `${guess ? `Did you mean \`${guess}\`? ` : ""}Write the name as the model knows it, with any prefix.`;
      return { rule: "unknown-tool", tool, message, remedy };
    });
  });
}
