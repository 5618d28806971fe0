import type { Binding } from "../../src/arguments/generated-format.js";
import { NamedTypes } from "../../src/code/named-types.js";
import { keyOf, typeOf } from "../../src/code/type-writer.js";
import type { JsonSchema } from "../../src/json/json.js";
import { ALIAS_PREFIX, type FoundTool } from "../entry.js";
import type { TypedSource } from "./typed-source.js";

const UNTYPED = "{ tools: Record<string, { input: any; output: any; value: any; data: unknown }> }";

/** The name of the type that lists the tools of the export `name`. */
export function toolsTypeName(name: string): string {
  return `${name}$$tools`;
}

/** Writes the declarations that give callers the types of tools, for one output file. */
export class Declarations {
  readonly #named = new NamedTypes();
  readonly #parts: string[] = [];
  readonly #taken = new Set<string>();

  /** Declares the tools of a function, for the type of its generated schema to refer to. */
  addFunction(source: TypedSource): void {
    this.#addTools(source);
  }

  /** Declares a function so that an unlinked `functionTool` finds it by its parameters. `key` must be unique. */
  registerFunction(source: TypedSource, key: string): void {
    const tools = this.#addTools(source);
    const { type = "never", aliases = [] } = source.entry.signatures?.[0] ?? {};
    const named = (text: string): string => text.split(ALIAS_PREFIX).join(`${tools}$`);
    this.#parts.push(
      ...aliases.map((text, index) => `type ${tools}$${index + 1} = ${named(text)};`),
      `declare global {\ninterface ToolcribFunctions {\n${keyOf(key)}: { parameters: ${named(type)}; tools: ${tools} };\n}\n}`,
    );
  }

  /** Adds the member "~tools" to a class of the module `specifier`. */
  augmentClass(source: TypedSource, specifier: string): void {
    if (!source.target) return;
    const { exportName, typeParameters } = source.target;
    const type = source.warning ? UNTYPED : `{ methods: ${this.#addTools(source)} }`;
    const name = exportName === "default" ? "export default interface Default" : `interface ${exportName}`;
    const parameters = typeParameters.length > 0 ? `<${typeParameters.join(", ")}>` : "";
    const member = `readonly "~tools"?: ${type} | object;`;
    this.#parts.push(
      `declare module ${JSON.stringify(specifier)} {\n${name}${parameters} {\n${member}\n}\n}`,
    );
  }

  /** The statements. The types are exported, so that the declarations that a compiler emits can name them. */
  toString(): string {
    const named = this.#named.toString().trimEnd();
    return indented([...this.#parts, ...(named ? [`export ${named}`] : [])].join("\n"));
  }

  #addTools({ name, entry: { tools, prefix = "" } }: TypedSource): string {
    let alias = toolsTypeName(name);
    for (let number = 2; this.#taken.has(alias); number++) alias = `${toolsTypeName(name)}${number}`;
    this.#taken.add(alias);
    const members = tools
      .filter(({ isTool }) => isTool !== false)
      .map((tool) => `${keyOf(prefix + tool.schema.name)}: {\n${this.#tool(tool)}};\n`);
    this.#parts.push(`export type ${alias} = {\n${members.join("")}};`);
    return alias;
  }

  #tool({ schema: { method, parameters, output, bindings }, optionalOutput }: FoundTool): string {
    const write = (schema: JsonSchema): string => typeOf(schema, this.#named.writerFor(schema));
    const input = write(parameters);
    const members = {
      method: method === undefined ? undefined : JSON.stringify(method),
      // `{}` would accept any argument.
      input: input === "{}" ? "Record<string, never>" : input,
      output: output ? write(output) : optionalOutput ? `${write(optionalOutput)} | undefined` : "unknown",
      ...callerSupplied(bindings),
    };
    return Object.entries(members)
      .flatMap(([key, type]) => (type === undefined ? [] : `${key}: ${type};\n`))
      .join("");
  }
}

/** The positions of the parameters that take the caller's `data`. The compiler knows their types. */
function callerSupplied(bindings: readonly Binding[]): Record<"injected" | "context", string | undefined> {
  const member = (name: string, optional: true | undefined, place: string): string =>
    `${keyOf(name)}${optional ? "?" : ""}: ${place}`;
  const injected = bindings.flatMap(({ from, name = "", key = name, optional, members = [] }, position) => [
    ...(from === "injected" ? [member(key, optional, String(position))] : []),
    ...members.map((each) => member(each.name, each.optional, JSON.stringify([position, each.name]))),
  ]);
  const context = bindings.findIndex(({ from }) => from === "context");
  return {
    injected: injected.length > 0 ? `{ ${injected.join("; ")} }` : undefined,
    context: context < 0 ? undefined : String(context),
  };
}

/** Indents by the braces that end and start lines. The lines of a comment hold the user's text, and do not count. */
function indented(text: string): string {
  let depth = 0;
  let inComment = false;
  const lines = text.split("\n").map((line) => {
    const isComment = inComment || line.startsWith("/**");
    const margin = inComment ? "  " : "";
    inComment = isComment && !line.endsWith("*/");
    if (!isComment && line.startsWith("}")) depth--;
    const result = "  ".repeat(Math.max(depth, 0)) + margin + line;
    if (!isComment && line.endsWith("{")) depth++;
    return result;
  });
  return lines.join("\n");
}
