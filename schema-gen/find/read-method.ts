import { ts } from "../compiler.js";
import { className, instanceType, memberType } from "./class-chain.js";
import { fail, type Context } from "./context.js";
import { overridden, parameterChange, type Method } from "./override.js";
import type { ToolMember } from "./tool-members.js";

/** Describes the tool `name` of the class `owner`. Reports an override that changes its parameters without `@tool`. */
export function readMethod(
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
