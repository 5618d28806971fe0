import { declared, type Kind } from "../../../schema/schema-object.js";
import type { OmissionRule } from "../rule.js";

/** For these types, `""` may also mean "clear it": an empty string, `null`, `[]` or `{}`. */
const CLEARABLE: readonly Kind[] = ["string", "null", "array", "object"];

/** `""` for an optional number, boolean or listed value. */
export const emptyString: OmissionRule = (key, value, schema, { graph, interpreter }) => {
  if (value !== "" || graph.requires(schema, key)) return undefined;
  const properties = graph.parts(schema).flatMap((part) => declared(part, key) ?? []);
  const hasNoEmptyValue = properties.some(
    (property) =>
      !CLEARABLE.some((kind) => graph.takes(property, kind)) &&
      !["", null].some((empty) => interpreter.accepts(property, empty)),
  );
  return hasNoEmptyValue ? { kind: "empty-string", message: 'read "" as absent' } : undefined;
};
