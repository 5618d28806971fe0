import type { Entry } from "../entry.js";
import type { Language } from "../project/language.js";
import { localName } from "./export-names.js";
import { headerFor } from "./header.js";
import { literal, propertyKey } from "./literal.js";
import { asRequire, moduleCode, type ExportCode, type Precompile } from "./module-code.js";

const VALIDATORS = "// Validators, precompiled by ajv.";

/** The text of a generated file. Without `precompile` it has no validators. */
export function generatedText(
  entries: ReadonlyMap<string, Entry>,
  language: Language,
  precompile?: Precompile,
): string {
  const { imports, exports, validators } = moduleCode(entries, precompile);
  const typeOnly = language === "typescript" && !precompile ? "type " : "";
  const statements = [`import ${typeOnly}* as runtime from "toolcrib/runtime";`, ...imports];
  const parts = [
    [headerFor(language), ...(language === "commonjs" ? statements.map(asRequire) : statements)].join("\n"),
    ...exports.map((each) => exportText(each, localName(each.name, [...entries.keys()]), language)),
  ];
  if (precompile) parts.push([VALIDATORS, ...validators].join("\n"));
  return `${parts.join("\n\n")}\n`;
}

/** Whether a generated file was written with validators. */
export function hasValidators(text: string): boolean {
  return text.split(/\r?\n/).includes(VALIDATORS);
}

function exportText(
  { name, entry, value, ownClasses }: ExportCode,
  local: string,
  language: Language,
): string {
  let type = `runtime.${annotation(entry)}`;
  let code = literal(value, "", Infinity);
  if (ownClasses.length > 0) {
    type = `(own$: () => { ${ownClasses.map((each) => `${each}: unknown`).join("; ")} }) => ${type}`;
    code = `(own$) => (${code})`;
  }
  const isTyped = language === "typescript";
  const comment = isTyped ? "" : `/** @type {${type.replaceAll("*/", "*\\/")}} */\n`;
  const declaration = `const ${local}${isTyped ? `: ${type}` : ""} = ${code};`;
  if (language === "commonjs") return `${comment}${declaration}\nexports.${name} = ${local};`;
  if (local === name) return `${comment}export ${declaration}`;
  return `${comment}${declaration}\nexport { ${local} as ${name} };`;
}

function annotation({ kind, tools }: Entry): string {
  if (kind === "type") return "TypeSchema";
  if (kind === "function") return `FunctionSchema<${tools[0]?.count ?? "number"}>`;
  const counts = tools.map(
    ({ schema, count }) => `${propertyKey(schema.method ?? "")}: ${count ?? "number"}`,
  );
  return `ToolboxSchemas<{\n${counts.map((count) => `  ${count};\n`).join("")}}>`;
}
