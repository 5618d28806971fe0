import { ts } from "../compiler.js";
import type { Entry, FoundTool } from "../entry.js";
import { baseExpression, classChain, instanceType, isMixin, memberType } from "./class-chain.js";
import { fail, type Context } from "./context.js";
import { foundTool, toolName } from "./found-tool.js";
import { overridden, parameterChange, type Method } from "./override.js";
import { decoratorsOf, hasModifier, ownDecorator } from "./own-use.js";
import { toolMembers, type ToolMember } from "./tool-members.js";

/** Reads a class that has `@toolbox`. */
export function readToolbox(context: Context, declaration: ts.ClassLikeDeclaration): Entry {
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
  const methods = new Map<string, string>();
  for (const member of members) {
    const node = member.marked.name ?? member.marked;
    const tool = toolName(context, member.name, { node, value: member.key });
    if (tool === undefined) continue;
    const namesake = methods.get(tool);
    if (namesake !== undefined) {
      const message = `methods \`${namesake}\` and \`${member.key}\` of \`${name}\` are both the tool \`${tool}\`.`;
      fail(context, node, message, 'Give one of them another name, with @tool({ name: "…" }).');
    }
    methods.set(tool, member.key);
    const method = readMethod(context, declaration, member, tool);
    if (!method) continue;
    const about = { name: tool, method: member.key, hasDescriptionOption: member.hasDescription };
    tools.push(foundTool(context, { ...about, declaration: method.declaration }, method.described));
  }
  return { kind: "toolbox", name, schemas: tools.map(({ schema }) => schema), tools };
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
      `class \`${className(declaration)}\` ${verb} the @tool method \`${unknown.key}\`, but has no @toolbox.`,
      "Put @toolbox on the class, or make it `abstract` if it is only a base for toolboxes.",
    );
  }
  for (const member of members) {
    if (member.running.parent === declaration && member.running !== member.marked) {
      readMethod(context, declaration, member, member.name?.value ?? member.key);
    }
  }
}

function readMethod(
  context: Context,
  owner: ts.ClassLikeDeclaration,
  { key, marked, running }: ToolMember,
  name: string,
): Omit<Method, "type"> | undefined {
  const { checker, describer } = context;
  const instance = instanceType(owner, checker);
  if (!ts.isMethodDeclaration(marked)) {
    return fail(
      context,
      owner.name ?? owner,
      `\`${className(owner)}\` inherits the tool \`${name}\` from a library, whose declarations hide its parameters.`,
      "The library must make the method public or protected. Until then, use its toolbox beside yours.",
    );
  }
  const runningType = memberType(instance, running, key, checker) ?? checker.getTypeAtLocation(running);
  const describe = (declaration: ts.SignatureDeclaration, type: ts.Type): Method => ({
    declaration,
    type,
    described: describer.describeTool({ name, declaration, type, owner }),
  });
  if (running === marked) return describe(marked, runningType);

  const isGeneric = (marked.parent as ts.ClassLikeDeclaration).typeParameters !== undefined;
  const markedType = memberType(instance, marked, key, checker);
  const parent = describe(
    marked,
    markedType ?? (isGeneric ? runningType : checker.getTypeAtLocation(marked)),
  );
  const declaration = runningType.getCallSignatures()[0]?.getDeclaration();
  const override = declaration && describe(declaration, runningType);
  const change = override ? parameterChange(parent, override, checker) : "it is not a method";
  if (!override || change) {
    return fail(
      context,
      running.name ?? running,
      `this override of the tool \`${name}\` changes its parameters without @tool: ${change}.`,
      "Put @tool on the override and @toolbox on its class, or keep the parameters as they are.",
    );
  }
  return { declaration: marked, described: overridden(parent.described, override.described) };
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

function hasDecorator({ checker }: Context, node: ts.Node, name: string): boolean {
  return decoratorsOf(node).some(({ expression }) => ownDecorator(expression, checker)?.name === name);
}

function hasTool(context: Context, member: ts.ClassElement): boolean {
  return hasDecorator(context, member, "tool");
}

/** Whether a class has `@toolbox` itself. */
export function isToolbox(context: Context, declaration: ts.ClassLikeDeclaration): boolean {
  return hasDecorator(context, declaration, "toolbox");
}

function className(declaration: ts.ClassLikeDeclaration): string {
  const name = ts.getNameOfDeclaration(declaration);
  return name && ts.isIdentifier(name) ? name.text : "Default";
}
