import { toolsTypeName } from "../callers/declarations.js";
import { ALIAS_PREFIX, type Entry } from "../entry.js";
import type { Language } from "../project/language.js";
import { propertyKey } from "./literal.js";

/** The type of a generated export, and the aliases that it refers to. */
export interface Annotation {
  readonly type: string;
  readonly aliases: readonly (readonly [name: string, type: string])[];
}

/** The type of the export `name`. Each tool has its own line and its own aliases, so that git can merge additions. */
export function annotationOf(
  name: string,
  { kind, tools, signatures = [] }: Entry,
  language: Language,
): Annotation {
  const aliases: [string, string][] = [];
  const types = signatures.map((signature, index) => {
    const tool = kind === "toolbox" ? `$${tools[index]?.schema.name.replaceAll("-", "$")}` : "";
    const prefix = `${name}${tool}$`;
    const named = (text: string): string => text.split(ALIAS_PREFIX).join(prefix);
    signature.aliases.forEach((text, number) => aliases.push([`${prefix}${number + 1}`, named(text)]));
    return named(signature.type);
  });
  if (kind === "type") return { type: `runtime.TypeSchemaOf<${types[0]}>`, aliases };
  const declared = language === "typescript" ? `, ${toolsTypeName(name)}` : "";
  if (kind === "function") return { type: `runtime.FunctionSchema<${types[0]}${declared}>`, aliases };
  const lines = tools.map(({ schema }, index) => `  ${propertyKey(schema.method ?? "")}: ${types[index]};\n`);
  return { type: `runtime.ToolboxSchemas<{\n${lines.join("")}}>`, aliases };
}
