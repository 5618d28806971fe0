import { ts } from "../compiler.js";
import { fail, type Context } from "./context.js";
import { hasModifier } from "./own-use.js";
import { propertyName } from "./tool-options.js";

/** Reports a `@tool`, `@resource` or `@prompt` that is on anything but an instance method with a body and a known name. */
export function checkToolPlace(context: Context, decorator: ts.Decorator, kind: string): undefined {
  const member = decorator.parent;
  const name = ts.getNameOfDeclaration(member) ?? decorator;
  const refuse = (cause: string, remedy: string): undefined =>
    fail(
      context,
      name,
      `@${kind} is on ${name === decorator ? "something" : `\`${name.getText()}\``}, which ${cause}.`,
      remedy,
    );
  if (ts.isClassLike(member))
    return refuse("is a class, not a method", `Use @toolbox on the class, and @${kind} on its methods.`);
  if (!ts.isMethodDeclaration(member) || !ts.isClassLike(member.parent)) {
    return refuse(
      "is not a method",
      "Write it as a method of the class, or use functionTool for a plain function.",
    );
  }
  if (hasModifier(member, ts.ModifierFlags.Static)) {
    return refuse(
      "is static",
      "Remove `static`: a tool runs on an instance. For a plain function, use functionTool.",
    );
  }
  if (ts.isPrivateIdentifier(member.name)) {
    return refuse(
      "is #private and cannot be called from outside",
      "Remove the `#`. The method may be `private`.",
    );
  }
  if (!member.body) return refuse("has no body", `Put @${kind} on the method that implements it.`);
  if (propertyName(member.name, context.checker) === undefined) {
    return refuse("has no name that is known at build time", "Give the method a plain name.");
  }
  return undefined;
}
