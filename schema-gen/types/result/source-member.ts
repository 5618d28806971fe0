// A `@Transform` runs in both directions unless it says otherwise. One such as `({ obj }) => obj.author.name` is
// written for what `plainToInstance` is given. On the instance it would throw, or lose the value that it has made.
import { ts } from "../../compiler.js";
import { optionOf, transformerCalls } from "../hidden/marks.js";

/**
 * A member that the `@Transform` of `property` reads, and that its class `owner` does not have.
 * Gives nothing if the transform may read the property itself, as a mask does.
 */
export function sourceMemberOf(
  checker: ts.TypeChecker,
  property: ts.Symbol,
  owner: ts.Node,
): string | undefined {
  const [call, ...others] = transformerCalls(checker, property, "Transform");
  const [callback] = call?.arguments ?? [];
  if (!call || others.length > 0 || optionOf(checker, call, "toPlainOnly")) return undefined;
  if (!callback || !ts.isArrowFunction(callback)) return undefined;
  const pattern = callback.parameters[0]?.name;
  if (!pattern || !ts.isObjectBindingPattern(pattern)) return undefined;
  if (pattern.elements.map((element) => element.getText()).join() !== "obj") return undefined;

  const read: string[] = [];
  const visit = (node: ts.Node): void => {
    if (ts.isPropertyAccessExpression(node) && node.expression.getText() === "obj") read.push(node.name.text);
    else if (ts.isIdentifier(node) && node.text === "obj") read.push(property.name);
    else ts.forEachChild(node, visit);
  };
  visit(callback.body);
  if (read.includes(property.name)) return undefined;
  return read.find((name) => !checker.getTypeAtLocation(owner).getProperty(name));
}
