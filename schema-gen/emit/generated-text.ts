import { FORMAT, type GeneratedInput } from "../../src/arguments/generated-format.js";
import type { JsonSchema } from "../../src/json/json.js";
import type { Entry } from "../entry.js";
import { localName } from "./export-names.js";
import { HEADER } from "./header.js";
import { Code, literal, propertyKey } from "./literal.js";

/** Compiles validators: `names[i]` is the function in `code` that checks `schemas[i]`. */
export type Precompile = (schemas: JsonSchema[]) => { names: string[]; code: string };

const VALIDATORS = "// Validators, precompiled by ajv.";

/** The text of a generated file. Without `precompile` it has no validators. */
export function generatedText(exports: ReadonlyMap<string, Entry>, precompile?: Precompile): string {
  const inputs = [...exports.values()].flatMap(({ schemas }) => schemas);
  const { names = [], code = "" } = precompile?.(inputs.map(({ parameters }) => parameters)) ?? {};
  const validators = new Map(inputs.map((input, index) => [input, names[index]]));
  const withValidator = (input: GeneratedInput): object => {
    const name = validators.get(input);
    return { ...input, validate: name && new Code(name) };
  };

  const declarations = [...exports].map(([name, entry]) => {
    const members = entry.schemas.map(withValidator);
    const value = { format: FORMAT, ...(entry.kind === "toolbox" ? { tools: members } : members[0]) };
    const local = localName(name, [...exports.keys()]);
    const declaration = `const ${local}: runtime.${annotation(entry)} = ${literal(value, "", Infinity)};`;
    return local === name ? `export ${declaration}` : `${declaration}\nexport { ${local} as ${name} };`;
  });
  const parts = [
    `${HEADER}\nimport ${precompile ? "" : "type "}* as runtime from "toolcrib/runtime";`,
    ...declarations,
  ];
  if (precompile) parts.push(`${VALIDATORS}\n${code.trim()}`);
  return `${parts.join("\n\n")}\n`;
}

/** Whether a generated file was written with validators. */
export function hasValidators(text: string): boolean {
  return text.split(/\r?\n/).includes(VALIDATORS);
}

function annotation({ kind, tools }: Entry): string {
  if (kind === "type") return "TypeSchema";
  if (kind === "function") return `FunctionSchema<${tools[0]?.count ?? "number"}>`;
  const counts = tools.map(
    ({ schema, count }) => `${propertyKey(schema.method ?? "")}: ${count ?? "number"}`,
  );
  const line = counts.join("; ");
  if (line.length <= 60) return `ToolboxSchemas<{ ${line} }>`;
  return `ToolboxSchemas<{\n${counts.map((count) => `  ${count};\n`).join("")}}>`;
}
