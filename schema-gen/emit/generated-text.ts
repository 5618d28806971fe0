import type { Entry } from "../entry.js";
import type { Language } from "../project/language.js";
import { annotationOf } from "./annotation.js";
import { localName } from "./export-names.js";
import { headerFor } from "./header.js";
import { literal } from "./literal.js";
import { asRequire, moduleCode, type ExportCode, type Precompile } from "./module-code.js";

const VALIDATORS = "// Validators, precompiled by ajv.";

/** The text of a generated file. Without `precompile` it has no validators. `declarations` type its tools for callers. */
export function generatedText(
  entries: ReadonlyMap<string, Entry>,
  language: Language,
  precompile?: Precompile,
  declarations = "",
): string {
  const { imports, exports, validators } = moduleCode(entries, precompile);
  const typeOnly = language === "typescript" && !precompile ? "type " : "";
  const statements = [`import ${typeOnly}* as runtime from "toolcrib/runtime";`, ...imports];
  const parts = [
    [headerFor(language), ...(language === "commonjs" ? statements.map(asRequire) : statements)].join("\n"),
    ...exports.map((each) => exportText(each, localName(each.name, [...entries.keys()]), language)),
  ];
  if (declarations) parts.push(declarations);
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
  const annotation = annotationOf(name, entry, language);
  let { type } = annotation;
  let code = literal(value, "", Infinity);
  if (ownClasses.length > 0) {
    type = `(own$: () => { ${ownClasses.map((each) => `${each}: unknown`).join("; ")} }) => ${type}`;
    code = `(own$) => (${code})`;
  }
  const isTyped = language === "typescript";
  const aliases = annotation.aliases.map(([alias, text]) =>
    isTyped ? `type ${alias} = ${text};\n` : jsDoc(`@typedef {${text}} ${alias}`),
  );
  const above = aliases.join("") + (isTyped ? "" : jsDoc(`@type {${type}}`));
  const declaration = `const ${local}${isTyped ? `: ${type}` : ""} = ${code};`;
  if (language === "commonjs") return `${above}${declaration}\nexports.${name} = ${local};`;
  if (local === name) return `${above}export ${declaration}`;
  return `${above}${declaration}\nexport { ${local} as ${name} };`;
}

function jsDoc(text: string): string {
  return `/** ${text.replaceAll("*/", "*\\/")} */\n`;
}
