import { isObject } from "../../../src/json/json.js";
import { ts } from "../../compiler.js";
import { defaultDoc, type Doc } from "./doc.js";
import { literalValue } from "./literal-value.js";

/** A parameter's default values. For the arguments object, they are put on its properties. */
export function defaultsOf(
  checker: ts.TypeChecker,
  node: ts.ParameterDeclaration,
  isArguments: boolean,
): Doc[] {
  const { initializer } = node;
  const inPattern = patternDefaults(checker, node.name, []);
  if (!initializer) return inPattern;
  const value = literalValue(initializer, checker);
  if (!isArguments) return [defaultDoc(initializer, value), ...inPattern];
  const entries = isObject(value) ? Object.entries(value) : [];
  return [
    ...entries.map(([key, each]) => ({ ...defaultDoc(initializer, each, [key]), optional: true })),
    ...inPattern,
  ];
}

function patternDefaults(checker: ts.TypeChecker, pattern: ts.BindingName, path: string[]): Doc[] {
  if (!ts.isObjectBindingPattern(pattern)) return [];
  return pattern.elements.flatMap(({ name, propertyName = name, initializer, dotDotDotToken }) => {
    if (dotDotDotToken || !("text" in propertyName)) return [];
    const here = [...path, propertyName.text];
    const own = initializer ? [defaultDoc(initializer, literalValue(initializer, checker), here)] : [];
    return [...own, ...patternDefaults(checker, name, here)];
  });
}
