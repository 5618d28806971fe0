import { FORMAT } from "../../src/arguments/generated-format.js";
import { checkedSchemaOf } from "../../src/arguments/validate/checked-schema.js";
import type { JsonSchema } from "../../src/json/json.js";
import { ownClassesOf, type Entry } from "../entry.js";
import { Code } from "./literal.js";
import { References } from "./references.js";

/** Compiles validators: `names[i]` is the function in `code` that checks `schemas[i]`. */
export type Precompile = (schemas: JsonSchema[]) => { names: string[]; code: string };

/** What a generated file and the code that a bundler inlines have in common. */
export interface ModuleCode {
  /** The import statements that the values need, other than that of `toolcrib/runtime`. */
  readonly imports: readonly string[];
  readonly exports: readonly ExportCode[];
  /** Function declarations of one line each. */
  readonly validators: readonly string[];
}

/** One export, ready to be written. */
export interface ExportCode {
  readonly name: string;
  readonly entry: Entry;
  /** Data, and `Code`. */
  readonly value: object;
  /** If there are any, the export is a function of `own$`, which returns these classes. */
  readonly ownClasses: readonly string[];
}

/** Turns entries into code. Without `precompile` it has no validators. */
export function moduleCode(entries: ReadonlyMap<string, Entry>, precompile?: Precompile): ModuleCode {
  const validators = new Map<string, string>();
  const references = new References();

  // Each validator has its own scope and is named after its tool. Adding a tool then changes no other line,
  // so that git can merge two branches that each add one.
  function validatorCall(label: string, schema: JsonSchema): Code | undefined {
    if (!precompile) return undefined;
    let name = `validator_${label.replaceAll("-", "_")}`;
    while (validators.has(name) || entries.has(name)) name += "_";
    const { names, code } = precompile([schema]);
    validators.set(name, `function ${name}() {${code.replaceAll("\n", "")}return ${names[0]};}`);
    return new Code(`${name}()`);
  }

  const exports = [...entries].map(([name, entry]): ExportCode => {
    const isToolbox = entry.kind === "toolbox";
    const inputs = entry.schemas.map((input, index) => ({
      ...input,
      check: input.check?.code && new Code(input.check.code),
      complete: input.check?.complete && new Code(input.check.complete),
      classes: input.classes?.map((each) => references.getter(each)),
      minifyProbe: entry.signatures?.[index]?.keepsNames ? new Code("(unminified) => unminified") : undefined,
      validate: validatorCall(
        isToolbox ? `${name}_${entry.tools[index]?.schema.name}` : name,
        checkedSchemaOf(input),
      ),
    }));
    const value = {
      format: FORMAT,
      ...(isToolbox ? { description: entry.description, tools: inputs } : inputs[0]),
    };
    return { name, entry, value, ownClasses: ownClassesOf(entry) };
  });
  const checks = [...entries.values()].flatMap(({ schemas }) => schemas.map(({ check }) => check));
  const imports = [
    ...new Set([...references.imports, ...checks.flatMap((check) => check?.imports ?? [])]),
  ].sort();
  return { imports, exports, validators: [...validators.values()] };
}

/** An import statement as CommonJS writes it. */
export function asRequire(statement: string): string {
  const [, bindings = "", specifier] = /^import (?:\* as )?(.*?) from (".*");$/.exec(statement) ?? [];
  return `const ${bindings.replaceAll(" as ", ": ")} = require(${specifier});`;
}
