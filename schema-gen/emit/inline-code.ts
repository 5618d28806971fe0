import type { Entry } from "../entry.js";
import type { Language } from "../project/language.js";
import { VALIDATOR_GLOBALS } from "./export-names.js";
import { literal, propertyKey } from "./literal.js";
import { asRequire, moduleCode, type Precompile } from "./module-code.js";

/** The function that gives a module its inlined schemas. */
export const INLINE_SCHEMAS = "toolcribSchemas$";

/** The schemas of a module as code to put in the module itself. It is valid as JavaScript and as TypeScript. */
export interface InlineCode {
  /** Statements on one line. */
  readonly imports: string;
  /** The hoisted declaration of `INLINE_SCHEMAS`, on lines of its own. */
  readonly declaration: string;
}

/** The code that takes the place of a generated file. */
export function inlineCode(
  entries: ReadonlyMap<string, Entry>,
  language: Language,
  precompile?: Precompile,
): InlineCode {
  const { imports, exports, validators } = moduleCode(entries, precompile);
  const statements = ['import * as toolcribRuntime$ from "toolcrib/runtime";', ...imports];
  const members = exports.map(({ name, value, ownClasses }) => {
    // Line breaks in strings are escaped, so these are only layout.
    const code = literal(value).replace(/\n */g, " ");
    return `${propertyKey(name)}: ${ownClasses.length > 0 ? `(own$) => (${code})` : code}`;
  });
  const body = [
    // The module may have an `Object` or an `Array` of its own.
    `const runtime = toolcribRuntime$, { ${VALIDATOR_GLOBALS.join(", ")} } = globalThis;`,
    ...validators,
    // `Object()` makes the result `any`, for the loaders that type-check what they are given.
    `return (${INLINE_SCHEMAS}.made ??= Object({ ${members.join(", ")} }));`,
  ];
  return {
    imports: (language === "commonjs" ? statements.map(asRequire) : statements).join(" "),
    declaration: `\n// @ts-ignore\nfunction ${INLINE_SCHEMAS}() { ${body.join(" ")} }\n`,
  };
}
