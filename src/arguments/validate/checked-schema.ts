import { atPointer } from "../../json/json-pointer.js";
import { copyJson, type JsonSchema } from "../../json/json.js";
import type { GeneratedInput } from "../generated-format.js";

/** The schema that arguments are validated against: the one that is shown, less its `unchecked` keywords. */
export function checkedSchemaOf({ parameters, unchecked }: GeneratedInput): JsonSchema {
  if (!unchecked) return parameters;
  const checked = copyJson(parameters);
  for (const [pointer, keywords] of Object.entries(unchecked)) {
    const node = atPointer(checked, pointer) as Record<string, unknown>;
    for (const keyword of keywords) delete node[keyword];
  }
  return checked;
}
