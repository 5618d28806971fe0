import { ts } from "../compiler.js";
import { diagnosticAt } from "../diagnostic.js";
import { inToolcribUser } from "../project/paths.js";
import { bare } from "../types/docs/literal-value.js";
import type { Context } from "./context.js";
import { decoratorsOf, ownName, symbolOf } from "./own-use.js";
import type { ToolMember } from "./tool-members.js";

/** Warns where a method that is no tool has a decorator from a compiled package that uses toolcrib. */
export function warnOfLibraryDecorators(
  { checker, readFile, diagnostics }: Context,
  declaration: ts.ClassLikeDeclaration,
  tools: readonly ToolMember[],
): void {
  const others = declaration.members.filter((member) => !tools.some(({ running }) => running === member));
  for (const decorator of others.filter(ts.isMethodDeclaration).flatMap(decoratorsOf)) {
    const node = bare(decorator.expression);
    const callee = ts.isCallExpression(node) ? node.expression : node;
    const source = symbolOf(callee, checker)?.valueDeclaration?.getSourceFile();
    if (!source?.isDeclarationFile || ownName(callee, checker) || !inToolcribUser(source.fileName, readFile))
      continue;
    const message = `\`${callee.getText()}\` is compiled, so the generator cannot see whether it applies @tool.`;
    const remedy =
      "If this method is a tool, put @tool on it as well, with the `name` that the decorator gives it.";
    diagnostics.push(diagnosticAt(decorator, "warning", message, remedy));
  }
}
