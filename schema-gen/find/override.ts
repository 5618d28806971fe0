import { equalJson, isObject, type JsonSchema } from "../../src/arguments/json.js";
import { ts } from "../compiler.js";
import { realParameters, type Described } from "./found-tool.js";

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
  const before = realParameters(parent.declaration);
  const after = realParameters(override.declaration);
  // (...args: Parameters<Base["method"]>) hands on whatever it gets.
  const passesOn = after.length === 1 && after[0]?.dotDotDotToken && !before[0]?.dotDotDotToken;
  if (passesOn) return undefined;
  if (before.length !== after.length) return `it has ${after.length} where the tool has ${before.length}`;

  for (const [index, was] of before.entries()) {
    const now = after[index] ?? was;
    const name = plainName(was);
    const label = name === undefined ? `parameter ${index + 1}` : `\`${name}\``;
    if (name !== undefined && (plainName(now) ?? name) !== name)
      return `${label} is now \`${plainName(now)}\``;
    const [wasType, nowType] = [parent, override].map(({ type }) =>
      type.getCallSignatures()[0]?.getTypeParameterAtPosition(index),
    );
    const isSame =
      !wasType ||
      !nowType ||
      (checker.isTypeAssignableTo(wasType, nowType) && checker.isTypeAssignableTo(nowType, wasType));
    if (!isSame || !was.dotDotDotToken !== !now.dotDotDotToken) return `${label} has another type`;
    if (!saysNothingNew(schemaAt(parent, index), schemaAt(override, index))) {
      return `${label} has another type, default or constraint`;
    }
  }
  return undefined;
}

// An underscore only marks a parameter as unused.
function plainName({ name }: ts.ParameterDeclaration): string | undefined {
  return ts.isIdentifier(name) ? name.text.replace(/^_+/, "") || undefined : undefined;
}

function schemaAt({ described: { parameters, bindings, diagnostics } }: Method, index: number): unknown {
  const binding = bindings[index];
  if (!binding || diagnostics.some(({ severity }) => severity === "error")) return undefined;
  if (binding.from === "arguments") return parameters;
  return (parameters.properties as JsonSchema | undefined)?.[binding.key ?? binding.name ?? ""];
}

/** Whether `override` is `parent`, apart from texts and from tags that it does not repeat. */
function saysNothingNew(parent: unknown, override: unknown): boolean {
  if (!isObject(parent) || !isObject(override)) return true;
  return Object.entries(override).every(([keyword, value]) => {
    const known = parent[keyword];
    if (["description", "examples", "deprecated", "$ref", "$defs"].includes(keyword)) return true;
    // `days = 3` is a number where the parent declared an Int.
    if (keyword === "type")
      return String(known).replace("integer", "number") === String(value) || equalJson(known, value);
    if (keyword === "default" || keyword === "const" || keyword === "enum") return equalJson(known, value);
    if (typeof value !== "object" || value === null || typeof known !== "object" || known === null) {
      return equalJson(known, value);
    }
    if (isObject(value) && keyword !== "properties") return saysNothingNew(known, value);
    return Object.entries(value).every(([key, inner]) => saysNothingNew((known as JsonSchema)[key], inner));
  });
}
