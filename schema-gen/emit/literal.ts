const WIDTH = 110;
const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;

/** A piece of code to be written as it is, among data. */
export class Code {
  constructor(readonly text: string) {}
}

/** JSON-like data as an expression, laid out for people. `used` is how much of the first line is taken. */
export function literal(value: unknown, indent = "", used = 0): string {
  if (value instanceof Code) return value.text;
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return String(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const parts = Object.entries(value)
    .filter(([, member]) => isList || member !== undefined)
    .map(([key, member]) => {
      const label = isList ? "" : `${propertyKey(key)}: `;
      return label + literal(member, inner, inner.length + label.length);
    });
  if (parts.length === 0) return isList ? "[]" : "{}";
  const line = isList ? `[${parts.join(", ")}]` : `{ ${parts.join(", ")} }`;
  if (used + line.length < WIDTH && !line.includes("\n")) return line;
  const lines = parts.map((part) => `${inner}${part},\n`).join("");
  return isList ? `[\n${lines}${indent}]` : `{\n${lines}${indent}}`;
}

/** A string literal. Characters that end a line, or that hide or reorder text in an editor, are escaped. */
export function quote(text: string): string {
  return JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028-\u202e\u2066-\u2069\ufeff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** The key of a property, in an object literal or a type. */
export function propertyKey(key: string): string {
  // Written plainly or in quotes, it would set the object's prototype.
  if (key === "__proto__") return '["__proto__"]';
  return IDENTIFIER.test(key) ? key : quote(key);
}
