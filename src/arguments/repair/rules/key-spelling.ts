import { quote } from "../../../json/describe-value.js";
import { fold, groupByFold } from "../../../json/spelling.js";
import { isConstraining } from "../../../schema/schema-object.js";
import type { Note } from "../outcome.js";
import type { KeyRule } from "../rule.js";

/** An unknown key that is the only other spelling of exactly one absent property: `max_items` for `maxItems`. */
export const keySpelling: KeyRule = (object, schema, { graph }) => {
  const unknownKeys = Object.keys(object).filter((key) => !graph.knowsKey(schema, key));
  if (unknownKeys.length === 0) return undefined;
  const parts = graph.parts(schema);
  const listed = parts.flatMap((part) => graph.literals(part.propertyNames ?? true)).map(String);
  // In a record any key may be meant as it stands, unless that leaves a required property out.
  const isRecord = listed.length === 0 && parts.some((part) => isConstraining(part.additionalProperties));
  const names = groupByFold(new Set([...graph.declaredKeys(schema), ...listed]));
  const renames = new Map<string, string>();
  for (const [folded, [given = "", rival]] of groupByFold(
    unknownKeys.filter((key) => names.has(fold(key))),
  )) {
    const [name = "", other] = names.get(folded) ?? [];
    if (other !== undefined || rival !== undefined || Object.hasOwn(object, name)) continue;
    if (!isRecord || parts.some((part) => part.required?.includes(name))) renames.set(given, name);
  }
  if (renames.size === 0) return undefined;
  return {
    value: Object.fromEntries(Object.entries(object).map(([key, value]) => [renames.get(key) ?? key, value])),
    notes: [...renames].map(([given, key]): Note => ({
      key,
      notes: [{ kind: "key-spelling", message: `read the key ${quote(given)} as ${quote(key)}` }],
    })),
  };
};
