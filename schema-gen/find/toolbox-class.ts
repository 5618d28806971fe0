import { ts } from "../compiler.js";
import type { Entry, FoundTool } from "../entry.js";
import { descriptionOf } from "../types/docs/description.js";
import { baseExpression, classChain, className, isMixin } from "./class-chain.js";
import { fail, type Context } from "./context.js";
import { checkPortableName, foundTool, hasError, toolName } from "./found-tool.js";
import { warnOfLibraryDecorators } from "./library-decorators.js";
import { decoratorUses, marksMethod } from "./own-decorators.js";
import { hasModifier } from "./own-use.js";
import { readMethod } from "./read-method.js";
import { checkResourceUri } from "./resource-uri.js";
import { toolMembers, type ToolMember } from "./tool-members.js";
import { readOption, type Option } from "./tool-options.js";

/** Reads a class that has `@toolbox`. `options` is the argument that holds its settings. */
export function readToolbox(
  context: Context,
  declaration: ts.ClassLikeDeclaration,
  options?: ts.Expression,
): Entry {
  const prefix = readOption(options, "prefix", context.checker);
  const name = className(declaration);
  const chain = classChain(declaration, context.checker);
  const members = toolMembers(context, chain);
  const isWhole = basesResolve(context, chain);
  // A misplaced @tool has an error of its own.
  if (isWhole && members.length === 0 && !declaration.members.some((member) => hasTool(context, member))) {
    const fromLibrary = chain.some((each) => each.getSourceFile().isDeclarationFile);
    const remedy = fromLibrary
      ? "Put @tool on a method. A library's base class may hide its tools: override each with @tool, and call `super`."
      : "Put @tool on at least one method, or remove @toolbox.";
    fail(context, declaration.name ?? declaration, `toolbox \`${name}\` has no tools.`, remedy);
  }

  const tools: FoundTool[] = [];
  const [toolMethods, resourceMethods] = [new Map<string, string>(), new Map<string, string>()];
  for (const member of members) {
    const { key, kind } = member;
    const tool = kind === "tool" ? checkedName(context, member, name, prefix, toolMethods) : key;
    const method = tool !== undefined && readMethod(context, declaration, member, tool);
    if (!method) continue;
    const about = { name: tool, method: key, kind, hasDescriptionOption: member.hasDescription };
    tools.push(foundTool(context, { ...about, declaration: method.declaration }, method.described));
    if (!hasError(method.described))
      checkResourceUri(context, member, method.described.parameters, resourceMethods);
  }
  warnOfLibraryDecorators(context, declaration, members);
  const schemas = tools.map(({ schema }) => schema);
  const description = descriptionOf(declaration) || undefined;
  return { kind: "toolbox", name, description, prefix: prefix?.value, schemas, tools };
}

/** The name of a tool of the class `owner`. Reports one that providers refuse, or that is in `taken` by another method. */
function checkedName(
  context: Context,
  member: ToolMember,
  owner: string,
  prefix: Option | undefined,
  taken: Map<string, string>,
): string | undefined {
  const node = member.marked.name ?? member.marked;
  const tool = toolName(context, member.name, { node, value: member.key });
  if (tool === undefined) return undefined;
  if (prefix?.value)
    checkPortableName(context, prefix.node, prefix.value + tool, "Set a `prefix` that gives a name");
  const namesake = taken.get(tool);
  if (namesake !== undefined) {
    const message = `methods \`${namesake}\` and \`${member.key}\` of \`${owner}\` are both the tool \`${tool}\`.`;
    fail(context, node, message, 'Give one of them another name, with @tool({ name: "…" }).');
  }
  taken.set(tool, member.key);
  return tool;
}

/** Checks a class without `@toolbox`, whose instances run on the schemas of a base class, if on any. */
export function checkPlainClass(context: Context, declaration: ts.ClassLikeDeclaration): void {
  const { checker } = context;
  const isBase = hasModifier(declaration, ts.ModifierFlags.Abstract) || isMixin(declaration, checker);
  const chain = classChain(declaration, checker);
  const members = toolMembers(context, chain);
  // The nearest toolbox knows the tools from itself on. A library's class does not show whether it is one.
  const known = chain.findIndex((each) => each.getSourceFile().isDeclarationFile || isToolbox(context, each));
  const unknown = members.find(({ marked }) => {
    const depth = chain.indexOf(marked.parent as ts.ClassLikeDeclaration);
    return known < 0 || depth < known;
  });
  if (unknown && !isBase) {
    const verb = unknown.marked.parent === declaration ? "has" : "inherits";
    fail(
      context,
      declaration.name ?? declaration,
      `class \`${className(declaration)}\` ${verb} the @${unknown.kind} method \`${unknown.key}\`, but has no @toolbox.`,
      "Put @toolbox on the class, or make it `abstract` if it is only a base for toolboxes.",
    );
  }
  for (const member of members) {
    if (member.running.parent === declaration && member.running !== member.marked) {
      readMethod(context, declaration, member, member.name?.value ?? member.key);
    }
  }
}

// Tools would go missing without a word if a base class could not be read.
function basesResolve(context: Context, chain: readonly ts.ClassLikeDeclaration[]): boolean {
  const broken = chain
    .filter((declaration) => !declaration.getSourceFile().isDeclarationFile)
    .map(baseExpression)
    .find((base) => {
      const type = base && context.checker.getTypeAtLocation(base);
      return type && type.flags & ts.TypeFlags.Any && type !== context.checker.getAnyType();
    });
  if (!broken) return true;
  const message = `the base class \`${broken.getText()}\` does not resolve, so its tools are not known.`;
  return fail(context, broken, message, "Correct its import, or install its package and types.") ?? false;
}

function hasTool({ checker }: Context, member: ts.ClassElement): boolean {
  return decoratorUses(member, checker).some(marksMethod);
}

/** Whether a class has `@toolbox` itself. */
export function isToolbox({ checker }: Context, declaration: ts.ClassLikeDeclaration): boolean {
  return decoratorUses(declaration, checker).some(({ name }) => name === "toolbox");
}
