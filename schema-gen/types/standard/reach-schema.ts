import { ts } from "../../compiler.js";
import { classReference, type ClassReference } from "../dto/class-reference.js";
import type { Refusal } from "../read/read-context.js";
import { locationOf } from "../read/refusals.js";
import { isDependency, literalOf, symbolAt } from "../type-facts.js";
import { pathOf, type SchemaMark } from "./schema-mark.js";
import { typeAt } from "./schema-types.js";

/** Valibot leaves JSON Schema to this package. */
export const VALIBOT_CONVERTER = "@valibot/to-json-schema";

/** How generated code gets a schema. */
export interface SchemaReference {
  readonly value: ClassReference;
  /** The properties that lead from `value` to the schema. */
  readonly keys: readonly string[];
  /** Whether it must pass through `VALIBOT_CONVERTER`. */
  readonly isConverted: boolean;
}

/** What is noted on the node of a value whose type comes from a schema. */
export interface SchemaNote extends SchemaReference {
  /** The schema gives a value for `undefined`. */
  readonly hasDefault: boolean;
  /** The declared type is the schema's input, and its output does not fit that. */
  readonly keepsInput: boolean;
}

/** Decides how generated code gets a schema for the tool at `site`, or says why it cannot. */
export function reachSchema(program: ts.Program, mark: SchemaMark, site: ts.Node): SchemaReference | Refusal {
  const checker = program.getTypeChecker();
  const path = pathOf(mark.node);
  let symbol = mark.holder ?? (path && symbolAt(path.root, checker));
  const keys = mark.holder ? ["schema"] : (path?.keys ?? []);
  // As in `import * as schemas`.
  while (symbol?.valueDeclaration && ts.isSourceFile(symbol.valueDeclaration)) {
    const exported = checker.tryGetMemberInModuleExports(keys.shift() ?? "", symbol);
    symbol =
      exported && exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
  }
  const value = symbol && classReference(program, symbol, site);
  if (value) return { value, keys, isConverted: needsConverter(program, mark.schema, site) };
  const cause = `has its type from the schema at ${locationOf(mark.node)}, which generated code cannot import, so its checks would not run`;
  if (isDependency(mark.node.getSourceFile()))
    return [cause, "Its package does not export it. Write a schema or a type of your own."];
  return [
    cause,
    symbol
      ? `Export \`${symbol.name}\` from its file and its package.`
      : "Export the schema as a constant, and write the type as `z.infer<typeof TheSchema>` or the like.",
  ];
}

function needsConverter(program: ts.Program, schema: ts.Type, site: ts.Node): boolean {
  const checker = program.getTypeChecker();
  const vendor = typeAt(checker, schema, "~standard", "vendor");
  if (!vendor || literalOf(vendor) !== "valibot") return false;
  const { fileName } = site.getSourceFile();
  const { resolvedModule } = ts.resolveModuleName(
    VALIBOT_CONVERTER,
    fileName,
    program.getCompilerOptions(),
    ts.sys,
  );
  // Versions before 1.5 lack the function.
  return ts.sys.readFile(resolvedModule?.resolvedFileName ?? "")?.includes("toStandardJsonSchema") === true;
}
