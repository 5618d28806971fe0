import { isFromModel } from "../../src/arguments/generated-format.js";
import { copyJson, equalJson, isObject, type JsonSchema } from "../../src/json/json.js";
import { SUBSCHEMA_KEYWORDS } from "../../src/schema/subschemas.js";
import { ts } from "../compiler.js";
import { parametersOf } from "../types/docs/signature-docs.js";
import { hasError, type Described } from "./found-tool.js";

/** A method as the checker and the describer see it. */
export interface Method {
  readonly declaration: ts.SignatureDeclaration;
  readonly type: ts.Type;
  readonly described: Described;
}

/** How an override's parameters differ from those of the tool that it overrides, if they do. */
export function parameterChange(
  parent: Method,
  override: Method,
  checker: ts.TypeChecker,
): string | undefined {
  const before = parametersOf(parent.declaration);
  const after = parametersOf(override.declaration);
  // (...args: Parameters<Base["method"]>) hands on whatever it gets.
  const passesOn = after.length === 1 && after[0]?.dotDotDotToken && !before[0]?.dotDotDotToken;
  if (!passesOn && before.length !== after.length)
    return `it has ${after.length} where the tool has ${before.length}`;

  for (const [index, was] of before.entries()) {
    const name = plainName(was);
    const label = name === undefined ? `parameter ${index + 1}` : `\`${name}\``;
    const [wasType, nowType] = [parent, override].map(({ type }) =>
      type.getCallSignatures()[0]?.getTypeParameterAtPosition(index),
    );
    if (!wasType || !nowType) continue;
    if (!checker.isTypeAssignableTo(wasType, nowType)) return `${label} has another type`;
    const now = after[index];
    if (passesOn || !now) continue;

    const newName = plainName(now) ?? name;
    if (name !== undefined && newName !== name) return `${label} is now \`${newName}\``;
    const [wasKey, nowKey] = [parent, override].map(({ described }) => described.bindings[index]?.key);
    if (now.name.kind === ts.SyntaxKind.Identifier && nowKey !== undefined && nowKey !== (wasKey ?? name)) {
      return `${label} is renamed to \`${nowKey}\``;
    }
    if (!checker.isTypeAssignableTo(nowType, wasType) || !was.dotDotDotToken !== !now.dotDotDotToken) {
      return `${label} has another type`;
    }
    if (!addsNoConstraint(schemaAt(parent.described, index), schemaAt(override.described, index))) {
      return `${label} has another type, default or constraint`;
    }
  }
  return undefined;
}

/** The parent's parameters, whose tags the override need not repeat, with the override's descriptions and result. */
export function overridden(parent: Described, override: Described): Described {
  if (hasError(parent) || hasError(override)) return parent;
  const { output, optionalOutput, result, classes } = override;
  const merged = {
    ...parent,
    parameters: copyJson(parent.parameters),
    output,
    optionalOutput,
    result,
    classes,
  };
  for (const index of parent.bindings.keys()) {
    const [inherited, own] = [schemaAt(merged, index), schemaAt(override, index)];
    if (isObject(inherited) && isObject(own) && own.description) inherited.description = own.description;
  }
  const { exampleRequests = parent.exampleRequests } = override;
  const description = override.description || parent.description;
  return { ...merged, description, ...(exampleRequests && { exampleRequests }) };
}

// An underscore only marks a parameter as unused.
function plainName({ name }: ts.ParameterDeclaration): string | undefined {
  return ts.isIdentifier(name) ? name.text.replace(/^_+/, "") || undefined : undefined;
}

function schemaAt(described: Described, index: number): unknown {
  const { parameters, bindings } = described;
  const binding = bindings[index];
  if (!binding || !isFromModel(binding) || hasError(described)) return undefined;
  if (binding.from === "arguments") return parameters;
  return (parameters.properties as JsonSchema | undefined)?.[binding.key ?? binding.name ?? ""];
}

/** Whether `override` is `parent`, apart from descriptions and from tags that it does not repeat. */
function addsNoConstraint(parent: unknown, override: unknown): boolean {
  if (!isObject(parent) || !isObject(override)) return true;
  return Object.entries(override).every(([keyword, value]) => {
    const known = parent[keyword];
    if (["description", "examples", "deprecated", "$ref", "$defs"].includes(keyword)) return true;
    // `days = 3` is a number where the parent declared an Int.
    if (keyword === "type")
      return String(known).replace("integer", "number") === String(value) || equalJson(known, value);
    const holds = SUBSCHEMA_KEYWORDS.get(keyword)?.holds;
    if (
      !holds ||
      typeof value !== "object" ||
      value === null ||
      typeof known !== "object" ||
      known === null
    ) {
      // Which properties are required is a matter of types, which the checker has compared.
      return keyword === "required" ? known !== undefined : equalJson(known, value);
    }
    if (holds === "one") return addsNoConstraint(known, value);
    return Object.entries(value).every(([key, inner]) => addsNoConstraint((known as JsonSchema)[key], inner));
  });
}
