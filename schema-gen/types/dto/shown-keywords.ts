import type { MarkedSchema } from "../../../src/arguments/standard/marks.js";
import { isObject, type Json } from "../../../src/json/json.js";
import { allSubschemas } from "../../../src/schema/subschemas.js";

/** A keyword for a string that the model is shown, but that its validator checks. See `isApproximate`. */
export interface ShownKeyword {
  readonly keyword: string;
  readonly value: Json;
  /** It applies to the elements of a list. */
  readonly each: boolean;
}

/** Replaces the `$shown` notes in a finished schema by their keywords, in place, and marks those as unchecked. */
export function addShownKeywords(parameters: MarkedSchema): void {
  for (const node of allSubschemas(parameters)) {
    for (const { keyword, value, each } of (node.$shown ?? []) as ShownKeyword[]) {
      // A keyword that is there already comes from a tag, and is enforced.
      for (const text of stringsIn(node, each).filter((one) => !(keyword in one))) {
        text[keyword] = value;
        text.$unchecked = [...(text.$unchecked ?? []), keyword];
      }
    }
    delete node.$shown;
  }
}

function stringsIn(node: MarkedSchema, each: boolean): MarkedSchema[] {
  if (node.anyOf) return (node.anyOf as MarkedSchema[]).flatMap((member) => stringsIn(member, each));
  if (each && isObject(node.items)) return stringsIn(node.items, false);
  return [node.type].flat().includes("string") && !node.enum && !("const" in node) ? [node] : [];
}
