import { ts } from "../compiler.js";
import { diagnosticAt, isError } from "../diagnostic.js";
import type { FoundTool } from "../entry.js";
import { parametersOf } from "../types/docs/signature-docs.js";
import type { Describer } from "../types/index.js";
import { fail, placeOf, type Context } from "./context.js";
import type { Mark, Option } from "./tool-options.js";

/** The schemas, bindings and diagnostics of a signature. */
export type Described = ReturnType<Describer["describeTool"]>;

/** The tool names that OpenAI, Anthropic, Gemini and Bedrock all accept. */
const PORTABLE_NAME = /^[A-Za-z_][\w-]{0,63}$/;

/** A tool's name: its `name` option, or else `own`. Reports a name that cannot be used. */
export function toolName(context: Context, option: Option | undefined, own: Option): string | undefined {
  const { node, value } = option ?? own;
  if (value === undefined) {
    if (!option) {
      const remedy = "Hold it in a `const`, or set the `name` option.";
      return fail(context, node, "this function has no name to give its tool.", remedy);
    }
    const remedy =
      'Write it as a literal or a `const`, as in { name: "find_order" }. To rename at run time, use prefixed().';
    return fail(context, node, "the `name` option of this tool is not known at build time.", remedy);
  }
  checkPortableName(context, node, value, "Set a `name` option");
  return value;
}

/** Reports a tool name that providers refuse. `action` is the start of the remedy. */
export function checkPortableName(context: Context, node: ts.Node, name: string, action: string): void {
  if (PORTABLE_NAME.test(name)) return;
  const remedy = `${action} of at most 64 ASCII letters, digits, \`_\` and \`-\`, that starts with a letter or \`_\`.`;
  fail(context, node, `providers refuse the tool name ${JSON.stringify(name)}.`, remedy);
}

/** Puts a described tool in its generated form, and reports its diagnostics. */
export function foundTool(
  context: Context,
  tool: {
    name: string;
    method?: string;
    kind?: Mark["kind"];
    declaration: ts.SignatureDeclaration;
    hasDescriptionOption: boolean;
  },
  described: Described,
): FoundTool {
  const { description, parameters, conversions, output, optionalOutput, bindings, diagnostics, ...rest } =
    described;
  const { name, method, declaration, kind = "tool" } = tool;
  const anchor = ts.getNameOfDeclaration(declaration) ?? declaration;
  context.diagnostics.push(...diagnostics);
  if (!description && !tool.hasDescriptionOption && !hasError(described)) {
    const remedy = `Give it a /** doc comment */ or a \`description\` option: ${kind === "tool" ? "a model" : "a user"} chooses ${kind}s by that text.`;
    context.diagnostics.push(
      diagnosticAt(anchor, "warning", `${kind} \`${name}\` has no description.`, remedy),
    );
  }
  return {
    schema: { method, name, description, parameters, conversions, output, ...rest, bindings },
    ...(kind !== "tool" && { isTool: false }),
    ...(optionalOutput && { optionalOutput }),
    place: placeOf(anchor),
    parameterPlaces: parametersOf(declaration).map(placeOf),
  };
}

/** Whether describing failed, so that only the diagnostics mean anything. */
export function hasError({ diagnostics }: Described): boolean {
  return diagnostics.some(isError);
}
